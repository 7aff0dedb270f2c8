package dev.sassafras;

/**
 * A sequence of launches that is written down once and made many times. On {@linkplain Device#keep kept data} a GPU gets
 * them as one graph, in which each kernel starts about a microsecond after the last.
 *
 * <pre>{@code
 * float[] time = {0};
 * try (Resident data = gpu.keep(x, v); Recording step = gpu.record()) {
 *     step.forEach(n, i -> v[i] += force(x[i], time[0]));
 *     step.forEach(n, i -> x[i] += v[i]);
 *     for (; time[0] < 1; time[0] += 0.001f) step.replay();
 * }
 * }</pre>
 *
 * <p>Recording a launch runs nothing. A replay has the effect of making the launches in order, with the same kernel
 * objects and sizes, so it sees what the host has written to objects that are not kept. It is thread-safe: replays take
 * turns. All methods but {@code close} throw {@link IllegalStateException} once it is closed.
 *
 * <p>Only Sassafras implements this interface; later releases may add methods.
 */
public interface Recording extends AutoCloseable {
    /** Appends what {@link Device#forEach(int, IndexKernel)} does. */
    void forEach(int count, IndexKernel kernel);

    /** Appends what {@link Device#forEach(int, int, PointKernel)} does. */
    void forEach(int width, int height, PointKernel kernel);

    /** Appends what {@link Device#launch} does. */
    void launch(Grid grid, Kernel kernel);

    /**
     * Makes the launches, and waits for them. If one fails, this throws what it does: the work of those before it stays,
     * and those after it do not run. A timeout covers all their kernels together.
     *
     * @return what the launches cost together
     */
    LaunchStats replay();

    /** Frees what the device holds for it. Closing the device does this too, and closing twice does no harm. */
    @Override
    void close();
}
