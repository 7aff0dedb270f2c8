/**
 * Runs ordinary Java on NVIDIA GPUs. Start with {@link dev.sassafras.Device}.
 *
 * <p>This package is the whole API. Its subpackages may change in any release.
 */
package dev.sassafras;
