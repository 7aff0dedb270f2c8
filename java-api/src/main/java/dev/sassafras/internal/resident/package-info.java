/**
 * Objects that stay on a {@code gpu} or {@code cpu} between launches.
 *
 * <p>A kept object is on the device whole, so any kernel can use it. Its primitive values are known only there. Its
 * references are also in a <i>mirror</i> on the host, which is brought up to date after each launch that may change
 * them. An object is kept for as long as the mirror leads to it from the roots of some {@link KeptGraph}.
 *
 * <p>Both sides may write a kept object. Its {@link Baseline} tells which did, so that only a kernel's changes come
 * down, and an {@link UploadWatch} or the next download finds the host's if a launch may have needed them.
 */
package dev.sassafras.internal.resident;
