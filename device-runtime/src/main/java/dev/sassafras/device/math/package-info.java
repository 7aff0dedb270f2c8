/**
 * Floating-point functions for which a device has no exact instruction.
 *
 * <p>{@code StrictMath} is specified to give the results of the fdlibm algorithms, bit for bit. So, except in
 * {@code Fused}, the coefficients, the bounds between cases and the grouping of every sum are fixed: a more accurate
 * formula would be wrong.
 * Bounds are often on a number's {@linkplain Bits#high high word}, since that is all those algorithms look at.
 *
 * <p>Nothing here allocates, recurses or reads memory, so a kernel that calls it needs neither heap nor stack.
 */
package dev.sassafras.device.math;
