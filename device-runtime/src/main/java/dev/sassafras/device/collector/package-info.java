/**
 * The garbage collector. Each thread allocates in an arena of its own, and its objects are <i>private</i> until it
 * stores one where another thread or the host may find it. That <i>publishes</i> the object with all that it reaches,
 * so no published object ever refers to a private one, and a thread can free its private objects while the others run.
 *
 * <p>Objects never move, and nothing is swept: the allocator looks for holes in a bitmap of what is occupied. The host
 * takes dead published objects out of that between waves of indices.
 *
 * <p>Every kernel that makes garbage holds this code, so it is written to be small.
 */
package dev.sassafras.device.collector;
