/**
 * Runs pipelines and sorts as launches of the kernels in {@link dev.sassafras.internal.fused}. {@code
 * lowering/src/streams/operations.rs} says which of them each operation may launch, and must change with this package.
 */
package dev.sassafras.internal.stream;
