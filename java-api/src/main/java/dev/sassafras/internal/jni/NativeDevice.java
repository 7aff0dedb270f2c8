package dev.sassafras.internal.jni;

import java.util.ArrayList;
import java.util.List;

/**
 * A GPU, or the processor with memory of its own. Thread-safe: each launch works through its own {@link DeviceStream}.
 *
 * <p>After a hardware fault on a GPU, every call throws and says so, but for those that free or close.
 */
public final class NativeDevice implements AutoCloseable {
    /** Every address that this class allocates is a multiple of this. */
    public static final int ALIGNMENT = Abi.ALLOCATION_ALIGNMENT;

    private static final int CPU = -1;

    private final DeviceInfo info;
    private final long handle;
    /** The driver must not be torn down under a thread that is compiling ahead. */
    private final Thread atExit;

    private NativeDevice(int ordinal) {
        this.info = describe(ordinal);
        long opened = open(ordinal);
        this.handle = opened;
        this.atExit = new Thread(() -> settle(opened), "sassafras-exit");
        unlessExiting(() -> Runtime.getRuntime().addShutdownHook(atExit));
    }

    /**
     * Describes each GPU, in the order of their ordinals.
     *
     * @throws dev.sassafras.DeviceException with the cause, if there is no working driver or it finds no GPU
     */
    public static List<DeviceInfo> gpus() {
        NativeLibrary.load();
        List<DeviceInfo> gpus = new ArrayList<>();
        for (int ordinal = 0, count = countGpus(); ordinal < count; ordinal++) {
            gpus.add(describe(ordinal));
        }
        return gpus;
    }

    /** Describes the processor. */
    public static DeviceInfo cpu() {
        return describe(CPU);
    }

    /** Asks the driver for a {@code CUdevice_attribute} of a GPU. */
    public static int attribute(int ordinal, int attribute) {
        NativeLibrary.load();
        return attributeOf(ordinal, attribute);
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
        return new NativeDevice(CPU);
    }

    /** Describes this device. */
    public DeviceInfo info() {
        return info;
    }

    /** Takes device memory from a pool. It is not zeroed. Returns 0 if, and only if, there is not enough. */
    public long allocate(long bytes) {
        return allocateBlock(handle, false, bytes);
    }

    /** Gives back what {@link #allocate} returned. No unfinished work may use it. Ignores 0, and a closed device. */
    public void free(long address) {
        freeBlock(handle, false, address);
    }

    /**
     * Takes host memory for {@link DeviceStream#upload} and {@link DeviceStream#download} from a pool, to be read and
     * written by address. It is not zeroed. Returns 0 if, and only if, there is not enough. On a GPU it is pinned,
     * which takes half a millisecond for each new MiB.
     */
    public long allocateStaging(long bytes) {
        return allocateBlock(handle, true, bytes);
    }

    /** Gives back what {@link #allocateStaging} returned, as {@link #free} does. */
    public void freeStaging(long address) {
        freeBlock(handle, true, address);
    }

    /** Returns about how much {@link #allocate} could still give. */
    public long availableBytes() {
        return availableBytesOf(handle);
    }

    /** Returns whether it has been used since the last call, or its card is running a kernel. */
    public boolean wasBusy() {
        return wasBusy(handle);
    }

    /**
     * Frees the pools' blocks that are not likely to be needed, or all that idles. A GPU does so only between kernels,
     * so this returns whether it is done. No launch may wait for this call.
     */
    public boolean trim(boolean all) {
        return trim(handle, all);
    }

    /** Returns the largest stack for each thread that is affordable now. A GPU reserves it for all its threads. */
    public int maxStackBytes() {
        return maxStackBytesOf(handle);
    }

    /**
     * Loads a variant's code. On a GPU this takes from milliseconds to many seconds, so keep the result.
     *
     * @param collects whether the launches will have a {@link Abi#LAUNCH_COLLECTOR}; the processor's code serves both
     */
    public Program load(Image image, int kernel, int variant, boolean collects) {
        return new Program(handle, loadProgram(handle, image.bytes(), kernel, variant, collects));
    }

    /** Takes a stream from a pool; this is cheap. */
    public DeviceStream openStream() {
        return new DeviceStream(handle);
    }

    /**
     * Frees all memory and programs, as soon as every stream is closed: until then, what was allocated stays valid.
     * Later calls throw, but for those that free or close.
     */
    @Override
    public void close() {
        settle(handle);
        unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(atExit));
        closeDevice(handle);
    }

    private static void unlessExiting(Runnable changeOfHooks) {
        try {
            changeOfHooks.run();
        } catch (IllegalStateException exiting) {
            // The hooks are running already, and one of them is using this device.
        }
    }

    /** Stops the work that the device does in the background, and waits for it. */
    private static native void settle(long device);

    private static DeviceInfo describe(int ordinal) {
        NativeLibrary.load();
        return infoOf(ordinal);
    }

    private static native int countGpus();

    private static native DeviceInfo infoOf(int ordinal);

    private static native int attributeOf(int ordinal, int attribute);

    private static native long open(int ordinal);

    private static native long allocateBlock(long device, boolean staging, long bytes);

    private static native void freeBlock(long device, boolean staging, long address);

    private static native long availableBytesOf(long device);

    private static native boolean wasBusy(long device);

    private static native boolean trim(long device, boolean all);

    private static native int maxStackBytesOf(long device);

    private static native long loadProgram(long device, byte[] image, int kernel, int variant, boolean collects);

    private static native void closeDevice(long device);
}
