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
public final class DeviceStream extends Handle implements AutoCloseable {
    private final long signals;
    /** Filled for each launch of a grid, so that none allocates. */
    private final int[] shape = new int[8];

    private boolean timed = true;

    DeviceStream(long handle) {
        super(handle);
        this.signals = signalsOf();
    }

    /** The address, in the host's memory, of its kernels' {@code SIGNAL_} words. Any thread may use them. */
    public long signals() {
        return signals;
    }

    /** Queues the zeroing of device memory. */
    public native void zero(long address, long bytes);

    /** Queues a copy within device memory. The ranges must not overlap. */
    public native void copy(long target, long source, long bytes);

    /** Queues a copy from {@linkplain NativeDevice#allocateStaging staging memory} to the device. */
    public native void upload(long target, long staging, long bytes);

    /** Queues a copy from the device to staging memory. */
    public native void download(long staging, long source, long bytes);

    /** Queues the filling of objects from columns, whose {@code COLUMN_} words lie in staging memory. */
    public void uploadColumns(long descriptions, int count, long table) {
        queueColumns(descriptions, count, table, false);
    }

    /** Queues the filling of columns from objects. For results, it takes the address of the {@code EXPECT_} words. */
    public void downloadColumns(long descriptions, int count, long expected) {
        queueColumns(descriptions, count, expected, true);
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
        uploadElements(target + offset(array, first, count), array, kind(array), first, count);
    }

    /** Overwrites all elements of a primitive array from the device, as {@link #uploadArray} does the other way. */
    public void downloadArray(Object array, long source) {
        downloadArray(array, source, 0, Array.getLength(array));
    }

    /** Likewise, for {@code count} elements from {@code first} on. The address is still that of element 0. */
    public void downloadArray(Object array, long source, int first, int count) {
        downloadElements(array, kind(array), first, count, source + offset(array, first, count));
    }

    /**
     * Stores into a range of a primitive array just those elements whose bits differ between {@code source} and {@code
     * snapshot}, and waits. Other elements are not touched, so host threads may be writing them.
     *
     * @param source the device's element 0
     * @param snapshot element 0 of a {@link #copy} that was taken before the launch, aligned like {@code source}
     * @return how many bytes of elements came from the device: 0 if none changed, and at most the range's size
     */
    public long writeBackArray(Object array, long source, long snapshot, int first, int count) {
        long offset = offset(array, first, count);
        return writeBackElements(array, kind(array), first, count, source + offset, snapshot + offset);
    }

    /** As {@link #writeBackArray}, from two copies in the host's memory. */
    public static void storeChanges(Object array, long source, long snapshot, int first, int count) {
        long offset = offset(array, first, count);
        storeChangedElements(array, kind(array), first, count, source + offset, snapshot + offset);
    }

    /**
     * This and the next three are as those for arrays, with memory of the host's that need not be staging memory. The
     * caller keeps that from being freed.
     */
    public native void uploadMemory(long target, long host, int bytes);

    public native void downloadMemory(long host, long source, int bytes);

    /** It takes the memory for {@code count} elements of that width, to which the device's copies are aligned. */
    public native long writeBackMemory(long host, long source, long snapshot, int width, int count);

    public static native void storeChangedMemory(long host, long source, long snapshot, int bytes);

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
     * @param isIndexByIndex whether an index may end its thread while the launch goes on, so that no thread may have a second
     */
    public void launch(
            Program program,
            long launchBlock,
            int first,
            int width,
            int height,
            long[] parameters,
            int stackBytes,
            boolean isIndexByIndex) {
        queueLaunch(program, launchBlock, first, width, height, null, parameters, stackBytes, isIndexByIndex);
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
        int width = Grids.threadCount(grid);
        queueLaunch(
                program,
                launchBlock,
                0,
                width,
                1,
                shapeOf(grid, sharedBytes, cooperative),
                parameters,
                stackBytes,
                false);
    }

    /**
     * Puts a kernel at a place in this stream's <i>chain</i>, or at its end. No kernel may be queued.
     *
     * @param distance how far before its launch block that of the kernel before it lies, or 0
     */
    public void link(
            int place, int distance, Program program, long launchBlock, int width, int height, long[] parameters) {
        linkLaunch(place, distance, program, launchBlock, width, height, null, parameters);
    }

    /** Likewise, for a kernel of grid shape whose blocks need not run at once. */
    public void link(
            int place, int distance, Program program, long launchBlock, Grid grid, int sharedBytes, long[] parameters) {
        int[] blocks = shapeOf(grid, sharedBytes, false);
        linkLaunch(place, distance, program, launchBlock, Grids.threadCount(grid), 1, blocks, parameters);
    }

    /** Queues all kernels of the chain, on a GPU as one graph. Those after one that fails or is stopped do nothing. */
    public native void launchChain();

    /** Returns what other libraries know it by, or 0 on the processor. The next wait covers their work too. */
    public native long lend();

    /** Runs other libraries' calls, which find this stream's device to be the current one. */
    public native void runAsCurrent(Runnable calls);

    /**
     * Waits until all queued work is done, or the time is up, and returns whether it is done. It returns promptly when
     * the work ends, but does not notice interrupts: call it in a loop, with some milliseconds each time.
     */
    public native boolean await(long timeoutNanos);

    /** Waits until all queued work is done. */
    public void finish() {
        await(Long.MAX_VALUE);
    }

    /** The first half of {@link #stop}, which never waits. */
    public native void askToStop();

    /** Tells an unfinished kernel to give up, by {@link Abi#SIGNAL_STOP}; then waits until all queued work is done. */
    public native void stop();

    /**
     * Says whether kernels from now on are timed, which delays a GPU by some microseconds. At first they are. Those that
     * are not must be short, since small copies may then be made by kernels too.
     */
    public void setTimed(boolean timed) {
        if (timed != this.timed) {
            this.timed = timed;
            setBrief(!timed);
        }
    }

    /** Returns how long the last kernel ran, by the device's clock. It must have been timed, and have ended. */
    public native long kernelNanos();

    /** Does what {@link #stop} does, without throwing, and gives the stream back. Free a launch's memory after this. */
    @Override
    public native void close();

    private int[] shapeOf(Grid grid, int sharedBytes, boolean cooperative) {
        shape[0] = grid.blocksX();
        shape[1] = grid.blocksY();
        shape[2] = grid.blocksZ();
        shape[3] = grid.threadsX();
        shape[4] = grid.threadsY();
        shape[5] = grid.threadsZ();
        shape[6] = sharedBytes;
        shape[7] = cooperative ? 1 : 0;
        return shape;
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

    private native void queueColumns(long descriptions, int count, long table, boolean goDown);

    private native void uploadElements(long target, Object array, char kind, int first, int length);

    private native void downloadElements(Object array, char kind, int first, int length, long source);

    private native long writeBackElements(Object array, char kind, int first, int length, long source, long snapshot);

    private static native void storeChangedElements(
            Object array, char kind, int first, int length, long source, long snapshot);

    private native void queueLaunch(
            Program program,
            long launchBlock,
            int first,
            int width,
            int height,
            int[] grid,
            long[] parameters,
            int stackBytes,
            boolean isIndexByIndex);

    private native void linkLaunch(
            int place,
            int distance,
            Program program,
            long launchBlock,
            int width,
            int height,
            int[] grid,
            long[] parameters);

    private native void setBrief(boolean isBrief);

    private native long signalsOf();
}
