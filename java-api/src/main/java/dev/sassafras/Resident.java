package dev.sassafras;

import java.util.function.Consumer;

/**
 * Object graphs that stay on a device between launches. Any kernel may use them, and none moves them.
 *
 * <pre>{@code
 * try (Resident data = gpu.keep(grid, next)) {
 *     for (int t = 0; t < steps; t++) step(gpu, grid, next);
 * }
 * }</pre>
 *
 * <p>The host sees what kernels wrote after {@link #download()} or {@link #close}, which leave its own writes alone. A
 * host write that a launch needs must be {@linkplain #upload() uploaded} first. Otherwise that launch, a later one, or
 * at the latest the next download or close throws a {@link DeviceException} with the path.
 *
 * <p>An object that a kernel stores in a kept one is kept from then on. An object to which the roots no longer lead is
 * written back, and is an ordinary one again.
 *
 * <p>After a failed launch the data has the work of all earlier ones, and stays usable. The numbers that the failed
 * launch stored may stand, but if it stores references or takes locks it is undone.
 *
 * <p>A {@code Resident} is thread-safe. Its methods wait for the launches that are using it. In an interrupted thread
 * they wait for half a second more, and then throw {@link DeviceException} with nothing done. All but {@code close}
 * throw {@link IllegalStateException} once it is closed.
 */
public abstract class Resident implements AutoCloseable {
    /** For implementations. A program gets one from {@link Device#keep(Object)}. */
    protected Resident() {}

    /**
     * Copies to the host all that kernels have changed.
     *
     * @throws DeviceException for a forgotten upload, after copying all that does not conflict with it
     */
    public abstract void download();

    /**
     * Copies to the host what kernels have changed in a kept object, and in all that it leads to on the device.
     *
     * @param object any kept object
     * @throws IllegalArgumentException if this does not keep it
     * @throws DeviceException for a forgotten upload of any of this data, after copying all that does not conflict
     */
    public abstract void download(Object object);

    /** Copies several kept objects to the host, as {@link #download(Object)} does. */
    public abstract void download(Object first, Object second, Object... more);

    /** Copies everything to the device, as {@link #upload(Object)} does with each root. */
    public abstract void upload();

    /**
     * Copies a kept object to the device, with all that it leads to on the host. This replaces what kernels have
     * written to them since their last download. What was not kept yet is from now on.
     *
     * @param object any kept object
     * @throws IllegalArgumentException if this does not keep it
     * @throws DeviceException if it now leads to a mutable object that another {@code Resident} keeps
     */
    public abstract void upload(Object object);

    /** Copies several kept objects to the device, as {@link #upload(Object)} does. */
    public abstract void upload(Object first, Object second, Object... more);

    /**
     * Lets another library, such as cuBLAS, work on this data's arrays where they lie. The work runs on the calling
     * thread, after all earlier launches, and must not use the {@link Device}. This returns once the loan's stream is
     * idle. What the library has stored then counts as a kernel's work, even if the work throws.
     *
     * @throws DeviceException on {@code jvm}, whose arrays have no address
     */
    public abstract void lend(Consumer<? super Loan> work);

    /**
     * Downloads, then frees the device's copy. Closing the device does this too, and closing twice does no harm.
     *
     * @throws DeviceException for a forgotten upload, after storing all that does not conflict with it, and freeing
     */
    @Override
    public abstract void close();
}
