/**
 * The Java face of the native library. Nothing here is public API.
 *
 * <p>{@link dev.sassafras.internal.jni.NativeDevice} is a {@code gpu} or the {@code cpu}; both have memory of their own
 * and are used alike. {@link dev.sassafras.internal.jni.Image} opens a stored kernel image. The build generates
 * {@code Abi} and the records of this package from the Rust sources, as the crate {@code java-mirror} describes. An
 * absent index is {@link dev.sassafras.internal.jni.Image#NONE}.
 *
 * <p>Every failure is a {@link dev.sassafras.DeviceException} that names its cause. Addresses are not checked.
 */
package dev.sassafras.internal.jni;
