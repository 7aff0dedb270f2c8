/**
 * The kernels of pipelines and of sorting, and their parts. The compiler holds a copy of this package, and compiles a
 * kernel for each {@linkplain dev.sassafras.internal.fused.Fused form} that it takes. {@code lowering/src/streams} names
 * these classes, and fills the parts of each in the order of its fields.
 */
package dev.sassafras.internal.fused;
