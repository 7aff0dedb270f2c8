/**
 * Carries object graphs to a device and back.
 *
 * <p>{@link dev.sassafras.internal.graph.Walk} finds what a kernel can reach, {@link
 * dev.sassafras.internal.graph.StagedGraph} lays it out and uploads it, and {@link
 * dev.sassafras.internal.graph.WriteBack} stores what changed. Each reference is read from the host once, in the walk,
 * so what goes up is consistent even if host threads are writing.
 */
package dev.sassafras.internal.graph;
