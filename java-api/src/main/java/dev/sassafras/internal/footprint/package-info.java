/** Applies a kernel's {@link dev.sassafras.internal.jni.Footprint} to the values of one launch. */
package dev.sassafras.internal.footprint;
