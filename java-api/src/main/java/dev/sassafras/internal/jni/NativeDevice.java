package dev.sassafras.internal.jni;

/**
 * A GPU, or the processor with memory of its own. Thread-safe: each launch works through its own {@link DeviceStream}.
 *
 * <p>After a hardware fault on a GPU, every call throws and says so, but for those that free or close.
 */
public final class NativeDevice extends Handle implements AutoCloseable {
    /** Every address that this class allocates is a multiple of this. */
    public static final int ALIGNMENT = Abi.ALLOCATION_ALIGNMENT;

    private final DeviceInfo info;
    /** The driver must not be torn down under a thread that is compiling ahead. */
    private final Thread atExit;

    private NativeDevice(int ordinal) {
        super(NativeLibrary.load().open(ordinal));
        this.info = NativeLibrary.load().describe(ordinal);
        this.atExit = new Thread(this::settle, "sassafras-exit");
        unlessExiting(() -> Runtime.getRuntime().addShutdownHook(atExit));
    }

    /** Opens a GPU, or throws with the cause. */
    public static NativeDevice openGpu(int ordinal) {
        if (ordinal < 0) {
            throw new IllegalArgumentException("negative ordinal: " + ordinal);
        }
        return new NativeDevice(ordinal);
    }

    /** Opens the processor, or throws with the cause. */
    public static NativeDevice openCpu() {
        return new NativeDevice(NativeLibrary.CPU);
    }

    /** Describes this device. */
    public DeviceInfo info() {
        return info;
    }

    /** Takes device memory from a pool. It is not zeroed. Returns 0 if, and only if, there is not enough. */
    public long allocate(long bytes) {
        return allocateBlock(false, bytes);
    }

    /** Gives back what {@link #allocate} returned. No unfinished work may use it. Ignores 0, and a closed device. */
    public void free(long address) {
        freeBlock(false, address);
    }

    /**
     * Takes host memory for {@link DeviceStream#upload} and {@link DeviceStream#download} from a pool, to be read and
     * written by address. It is not zeroed. Returns 0 if, and only if, there is not enough. On a GPU it is pinned,
     * which takes half a millisecond for each new MiB.
     */
    public long allocateStaging(long bytes) {
        return allocateBlock(true, bytes);
    }

    /** Gives back what {@link #allocateStaging} returned, as {@link #free} does. */
    public void freeStaging(long address) {
        freeBlock(true, address);
    }

    /** Returns about how much {@link #allocate} could still give. */
    public native long availableBytes();

    /** Returns whether it has been used since the last call, or its card is running a kernel. */
    public native boolean wasBusy();

    /**
     * Frees the pools' blocks that are not likely to be needed, or all that idles. A GPU does so only between kernels,
     * so this returns whether it is done. No launch may wait for this call.
     */
    public native boolean trim(boolean all);

    /** Returns the largest stack for each thread that is affordable now. A GPU reserves it for all its threads. */
    public native int maxStackBytes();

    /**
     * Loads a variant's code. On a GPU this takes from milliseconds to many seconds, so keep the result.
     *
     * @param collects whether the launches will have a {@link Abi#LAUNCH_COLLECTOR}; the processor's code serves both
     */
    public Program load(Image image, int kernel, int variant, boolean collects) {
        return new Program(this, loadProgram(image, kernel, variant, collects));
    }

    /** Takes a stream from a pool; this is cheap. */
    public DeviceStream openStream() {
        return new DeviceStream(newStream());
    }

    /**
     * Frees all memory and programs, as soon as every stream is closed: until then, what was allocated stays valid.
     * Later calls throw, but for those that free or close.
     */
    @Override
    public void close() {
        settle();
        unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(atExit));
        closeDevice();
    }

    private static void unlessExiting(Runnable changeOfHooks) {
        try {
            changeOfHooks.run();
        } catch (IllegalStateException exiting) {
            // The hooks are running already, and one of them is using this device.
        }
    }

    /** Stops the work that the device does in the background, and waits for it. */
    private native void settle();

    private native long allocateBlock(boolean staging, long bytes);

    private native void freeBlock(boolean staging, long address);

    private native long loadProgram(Image image, int kernel, int variant, boolean collects);

    private native long newStream();

    private native void closeDevice();

    native GridLimits gridLimits(Program program, int blockSize, int sharedBytes);

    native void unload(Program program);
}
