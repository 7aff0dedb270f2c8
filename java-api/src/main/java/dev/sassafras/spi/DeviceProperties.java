package dev.sassafras.spi;

import dev.sassafras.Device;
import dev.sassafras.internal.jni.DeviceInfo;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.jni.NativeLibrary;

/** What the driver says of a card. For {@code cpu} and {@code jvm}, what has no meaning there is 0. */
public final class DeviceProperties {
    private static final int NO_CARD = -1;

    // The driver's CUdevice_attribute.
    private static final int SHARED_BYTES = 8;
    private static final int CONSTANT_BYTES = 9;
    private static final int MAX_PITCH = 11;
    private static final int REGISTERS = 12;
    private static final int CLOCK = 13;
    private static final int INTEGRATED = 18;
    private static final int MEMORY_CLOCK = 36;
    /** What every card gives a block by default. The other devices give more. */
    private static final int USUAL_SHARED_BYTES = 48 << 10;

    private static final int THREADS_OF_A_CORE = 1024;

    private final int ordinal;
    private final DeviceInfo info;

    private DeviceProperties(int ordinal, DeviceInfo info) {
        this.ordinal = ordinal;
        this.info = info;
    }

    /**
     * Looks a device up.
     *
     * @param device a single device
     */
    public static DeviceProperties of(Device device) {
        String name = device.name();
        if (name.matches("gpu(:[0-9]+)?")) {
            int ordinal = name.equals("gpu") ? 0 : Integer.parseInt(name.substring("gpu:".length()));
            return new DeviceProperties(ordinal, NativeLibrary.load().gpus().get(ordinal));
        }
        Runtime jvm = Runtime.getRuntime();
        int cores = jvm.availableProcessors();
        return new DeviceProperties(
                NO_CARD, new DeviceInfo(name, 0, jvm.maxMemory(), cores, cores * THREADS_OF_A_CORE, null));
    }

    /** {@return the maker's name for a card, or else the device's name} */
    public String model() {
        return info.name();
    }

    /** {@return the N of {@code gpu:N}} */
    public int ordinal() {
        return Math.max(0, ordinal);
    }

    /** {@return such as 90 for sm_90} */
    public int computeCapability() {
        return info.computeCapability();
    }

    /** {@return whether it works in the host's memory} */
    public boolean isIntegrated() {
        return ordinal == NO_CARD || attribute(INTEGRATED) != 0;
    }

    /** {@return a card's memory, or else the most that the JVM's heap may take} */
    public long memoryBytes() {
        return info.memoryBytes();
    }

    /** {@return how much of {@link #memoryBytes} is free now} */
    public long freeMemoryBytes() {
        if (ordinal == NO_CARD) {
            Runtime jvm = Runtime.getRuntime();
            return jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
        }
        try (NativeDevice card = NativeDevice.openGpu(ordinal)) {
            return card.availableBytes();
        }
    }

    /** {@return its multiprocessors, or its cores} */
    public int processors() {
        return info.processors();
    }

    /** {@return how many threads each of those holds at once} */
    public int threadsPerProcessor() {
        return info.residentThreads() / info.processors();
    }

    /** {@return the shared memory that a block gets by default} */
    public int sharedBytesPerBlock() {
        return ordinal == NO_CARD ? USUAL_SHARED_BYTES : attribute(SHARED_BYTES);
    }

    /** {@return the 32-bit registers that a block may use} */
    public int registersPerBlock() {
        return attribute(REGISTERS);
    }

    /** {@return the size of the constant memory} */
    public int constantBytes() {
        return attribute(CONSTANT_BYTES);
    }

    /** {@return the largest pitch of a copy, in bytes} */
    public int maxPitch() {
        return attribute(MAX_PITCH);
    }

    /** {@return the peak clock of the multiprocessors} */
    public int clockKilohertz() {
        return attribute(CLOCK);
    }

    /** {@return the peak clock of the memory} */
    public int memoryClockKilohertz() {
        return attribute(MEMORY_CLOCK);
    }

    private int attribute(int number) {
        return ordinal == NO_CARD ? 0 : NativeLibrary.load().attribute(ordinal, number);
    }
}
