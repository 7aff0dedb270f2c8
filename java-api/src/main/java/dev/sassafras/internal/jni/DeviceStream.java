package dev.sassafras.internal.jni;

import dev.sassafras.Grid;
import dev.sassafras.internal.Grids;
import java.lang.reflect.Array;
import java.util.Objects;

/**
 * A queue of work on a device, for one host thread at a time. Work is done in the order of the calls.
 *
 * <p>A method that <i>queues</i> may return before its work is done: leave its memory alone, staging memory too, until
 * {@link #finish} or a successful {@link #await}. Any other call after {@link #launch} may wait for the kernel with no
 * limit, so call {@link #await} or {@link #stop} first.
 */
public final class DeviceStream implements AutoCloseable {
    private final long handle;
    private final long signals;
    /** Filled for each launch of a grid, so that none allocates. */
    private final int[] shape = new int[8];

    private boolean timed = true;

    DeviceStream(long device) {
        this.handle = open(device);
        this.signals = signalsOf(handle);
    }

    /** The address, in the host's memory, of its kernels' {@code SIGNAL_} words. Any thread may use them. */
    public long signals() {
        return signals;
    }

    /** Queues the zeroing of device memory. */
    public void zero(long address, long bytes) {
        queueZero(handle, address, bytes);
    }

    /** Queues a copy within device memory. The ranges must not overlap. */
    public void copy(long target, long source, long bytes) {
        queueCopy(handle, target, source, bytes);
    }

    /** Queues a copy from {@linkplain NativeDevice#allocateStaging staging memory} to the device. */
    public void upload(long target, long staging, long bytes) {
        queueUpload(handle, target, staging, bytes);
    }

    /** Queues a copy from the device to staging memory. */
    public void download(long staging, long source, long bytes) {
        queueDownload(handle, staging, source, bytes);
    }

    /** Queues the filling of objects from columns, whose {@code COLUMN_} words lie in staging memory. */
    public void uploadColumns(long descriptions, int count, long table) {
        queueColumns(handle, descriptions, count, table, false);
    }

    /** Queues the filling of columns from objects. */
    public void downloadColumns(long descriptions, int count) {
        queueColumns(handle, descriptions, count, 0, true);
    }

    /**
     * Copies all elements of a primitive array to the device, through several threads if it is large, and waits. Each
     * call costs some tens of microseconds on a GPU, so arrays below about 256 KiB do better in staging memory.
     *
     * @param target where element 0 goes, a multiple of the element's size
     */
    public void uploadArray(long target, Object array) {
        uploadArray(target, array, 0, Array.getLength(array));
    }

    /** Likewise, for {@code count} elements from {@code first} on. The address is still that of element 0. */
    public void uploadArray(long target, Object array, int first, int count) {
        uploadElements(handle, target + offset(array, first, count), array, kind(array), first, count);
    }

    /** Overwrites all elements of a primitive array from the device, as {@link #uploadArray} does the other way. */
    public void downloadArray(Object array, long source) {
        downloadArray(array, source, 0, Array.getLength(array));
    }

    /** Likewise, for {@code count} elements from {@code first} on. The address is still that of element 0. */
    public void downloadArray(Object array, long source, int first, int count) {
        downloadElements(handle, array, kind(array), first, count, source + offset(array, first, count));
    }

    /**
     * Stores into a primitive array just those elements whose bits differ between {@code source} and {@code snapshot},
     * and waits. Other elements are not touched, so host threads may be writing them.
     *
     * @param source the device's element 0
     * @param snapshot element 0 of a {@link #copy} that was taken before the launch, aligned like {@code source}
     * @return how many bytes of elements came from the device: 0 if none changed, and at most the array's size
     */
    public long writeBackArray(Object array, long source, long snapshot) {
        return writeBackArray(array, source, snapshot, 0, Array.getLength(array));
    }

    /** Likewise, for {@code count} elements from {@code first} on. The addresses are still those of element 0. */
    public long writeBackArray(Object array, long source, long snapshot, int first, int count) {
        long offset = offset(array, first, count);
        return writeBackElements(handle, array, kind(array), first, count, source + offset, snapshot + offset);
    }

    /** As {@link #writeBackArray(Object, long, long, int, int)}, from two copies in the host's memory. */
    public static void storeChanges(Object array, long source, long snapshot, int first, int count) {
        long offset = offset(array, first, count);
        storeChangedElements(array, kind(array), first, count, source + offset, snapshot + offset);
    }

    /**
     * Queues a kernel in blocks of its choice. The entry gets {@code launchBlock}, {@code width}, {@code height} and
     * then {@code parameters}.
     *
     * @param first the columns of a line, or the rows of a plane, before this one are left out
     * @param width at least 1
     * @param height at least 1, and just 1 for {@link Variant.Shape#LINE}; {@code width * height} fits an int
     * @param parameters a word for each of the variant's parameters
     * @param stackBytes for a recursive variant, each thread's stack, at most {@link
     *     NativeDevice#maxStackBytes}; for others 0
     */
    public void launch(
            Program program, long launchBlock, int first, int width, int height, long[] parameters, int stackBytes) {
        queueLaunch(handle, program.handle, launchBlock, first, width, height, null, parameters, stackBytes);
    }

    /** Queues a kernel of grid shape, within its {@linkplain Program#gridLimits limits}. Its width is all threads. */
    public void launch(
            Program program,
            long launchBlock,
            Grid grid,
            int sharedBytes,
            boolean cooperative,
            long[] parameters,
            int stackBytes) {
        shape[0] = grid.blocksX();
        shape[1] = grid.blocksY();
        shape[2] = grid.blocksZ();
        shape[3] = grid.threadsX();
        shape[4] = grid.threadsY();
        shape[5] = grid.threadsZ();
        shape[6] = sharedBytes;
        shape[7] = cooperative ? 1 : 0;
        int width = Grids.threadCount(grid);
        queueLaunch(handle, program.handle, launchBlock, 0, width, 1, shape, parameters, stackBytes);
    }

    /**
     * Waits until all queued work is done, or the time is up, and returns whether it is done. It returns promptly when
     * the work ends, but does not notice interrupts: call it in a loop, with some milliseconds each time.
     */
    public boolean await(long timeoutNanos) {
        return awaitIdle(handle, Math.max(0, timeoutNanos));
    }

    /** Waits until all queued work is done. */
    public void finish() {
        awaitIdle(handle, Long.MAX_VALUE);
    }

    /** The first half of {@link #stop}, which never waits. */
    public void askToStop() {
        askKernelToStop(handle);
    }

    /** Tells an unfinished kernel to give up, by {@link Abi#SIGNAL_STOP}; then waits until all queued work is done. */
    public void stop() {
        stopKernel(handle);
    }

    /**
     * Says whether kernels from now on are timed, which delays a GPU by some microseconds. At first they are. Those that
     * are not must be short, since small copies may then be made by kernels too.
     */
    public void setTimed(boolean timed) {
        if (timed != this.timed) {
            this.timed = timed;
            setBrief(handle, !timed);
        }
    }

    /** Returns how long the last kernel ran, by the device's clock. It must have been timed, and have ended. */
    public long kernelNanos() {
        return kernelNanosOf(handle);
    }

    /** Does what {@link #stop} does, without throwing, and gives the stream back. Free a launch's memory after this. */
    @Override
    public void close() {
        closeStream(handle);
    }

    /** Checks a range of elements, and returns its distance in bytes from element 0. */
    private static long offset(Object array, int first, int count) {
        int width = switch (kind(array)) {
            case 'Z', 'B' -> Byte.BYTES;
            case 'C', 'S' -> Short.BYTES;
            case 'I', 'F' -> Integer.BYTES;
            default -> Long.BYTES;
        };
        return (long) Objects.checkFromIndexSize(first, count, Array.getLength(array)) * width;
    }

    /** The letter of the elements' descriptor. */
    private static char kind(Object array) {
        Class<?> element = array.getClass().getComponentType();
        if (element == null || !element.isPrimitive()) {
            throw new IllegalArgumentException("not a primitive array: " + array.getClass());
        }
        return array.getClass().getName().charAt(1);
    }

    private static native long open(long device);

    private static native void queueZero(long stream, long address, long bytes);

    private static native void queueCopy(long stream, long target, long source, long bytes);

    private static native void queueUpload(long stream, long target, long staging, long bytes);

    private static native void queueDownload(long stream, long staging, long source, long bytes);

    private static native void queueColumns(long stream, long descriptions, int count, long table, boolean goDown);

    private static native void uploadElements(long stream, long target, Object array, char kind, int first, int length);

    private static native void downloadElements(
            long stream, Object array, char kind, int first, int length, long source);

    private static native long writeBackElements(
            long stream, Object array, char kind, int first, int length, long source, long snapshot);

    private static native void storeChangedElements(
            Object array, char kind, int first, int length, long source, long snapshot);

    private static native void queueLaunch(
            long stream,
            long program,
            long launchBlock,
            int first,
            int width,
            int height,
            int[] grid,
            long[] parameters,
            int stackBytes);

    private static native boolean awaitIdle(long stream, long timeoutNanos);

    private static native void setBrief(long stream, boolean isBrief);

    private static native long signalsOf(long stream);

    private static native void askKernelToStop(long stream);

    private static native void stopKernel(long stream);

    private static native long kernelNanosOf(long stream);

    private static native void closeStream(long stream);
}
