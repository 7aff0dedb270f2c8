package org.trifort.rootbeer.runtime;

import dev.sassafras.Device;
import dev.sassafras.Warp;
import dev.sassafras.spi.DeviceProperties;

/** A card, or the device {@code cpu} or {@code jvm} in the place of one. */
public class GpuDevice {
    public static final int DEVICE_TYPE_CUDA = 1;

    // These are the same on every card.
    private static final int MAX_BLOCK_SIZE = 1024;
    private static final int MAX_BLOCK_DEPTH = 64;
    private static final int MAX_GRID_SIDE = 65535;

    final Device device;
    private final DeviceProperties properties;

    GpuDevice(Device device) {
        this.device = device;
        this.properties = DeviceProperties.of(device);
    }

    public Context createContext() {
        return new DeviceContext(this);
    }

    /** The size has no effect: each run takes the memory that it needs. */
    public Context createContext(int memorySize) {
        return createContext();
    }

    public int getDeviceType() {
        return DEVICE_TYPE_CUDA;
    }

    public String getDeviceName() {
        return properties.model();
    }

    public int getDeviceId() {
        return properties.ordinal();
    }

    public boolean getIntegrated() {
        return properties.isIntegrated();
    }

    public long getFreeGlobalMemoryBytes() {
        return properties.freeMemoryBytes();
    }

    public long getTotalGlobalMemoryBytes() {
        return properties.memoryBytes();
    }

    public int getMajorVersion() {
        return properties.computeCapability() / 10;
    }

    public int getMinorVersion() {
        return properties.computeCapability() % 10;
    }

    public int getPatchVersion() {
        return 0;
    }

    public int getMaxRegistersPerBlock() {
        return properties.registersPerBlock();
    }

    public int getWarpSize() {
        return Warp.SIZE;
    }

    public int getMaxPitch() {
        return properties.maxPitch();
    }

    public int getMaxThreadsPerBlock() {
        return MAX_BLOCK_SIZE;
    }

    public int getMaxSharedMemoryPerBlock() {
        return properties.sharedBytesPerBlock();
    }

    /** In kilohertz, despite the name. */
    public int getClockRateHz() {
        return properties.clockKilohertz();
    }

    /** In kilohertz, despite the name. */
    public int getMemoryClockRateHz() {
        return properties.memoryClockKilohertz();
    }

    public int getTotalConstantMemoryBytes() {
        return properties.constantBytes();
    }

    public int getMaxThreadsPerMultiprocessor() {
        return properties.threadsPerProcessor();
    }

    public int getMultiProcessorCount() {
        return properties.processors();
    }

    public int getMaxBlockDimX() {
        return MAX_BLOCK_SIZE;
    }

    public int getMaxBlockDimY() {
        return MAX_BLOCK_SIZE;
    }

    public int getMaxBlockDimZ() {
        return MAX_BLOCK_DEPTH;
    }

    public int getMaxGridDimX() {
        return Integer.MAX_VALUE;
    }

    public int getMaxGridDimY() {
        return MAX_GRID_SIDE;
    }

    public int getMaxGridDimZ() {
        return MAX_GRID_SIDE;
    }
}
