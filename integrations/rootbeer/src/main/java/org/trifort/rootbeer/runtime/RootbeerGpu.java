package org.trifort.rootbeer.runtime;

import dev.sassafras.Atomics;
import dev.sassafras.Gpu;
import dev.sassafras.Shared;
import dev.sassafras.spi.Primitives;
import java.lang.invoke.VarHandle;

/**
 * What a kernel asks of its device. On the host, barriers do nothing, shared memory is one plain buffer, and the
 * coordinates are those that were set.
 *
 * <p>Shared memory is one little-endian buffer for each block. It is addressed by the byte, aligned or not, and an
 * offset outside it is an {@link ArrayIndexOutOfBoundsException}.
 */
public final class RootbeerGpu {
    private RootbeerGpu() {}

    public static boolean isOnGpu() {
        return Primitives.isInLaunch() || HostThread.isOnGpu;
    }

    /** The thread's number in the whole grid. It runs through z fastest, then y, x, the block's y and the block's x. */
    public static int getThreadId() {
        int block = Primitives.isInLaunch() ? Gpu.blockIdxX() : getBlockIdxx() * (int) getGridDimy() + getBlockIdxy();
        return ((block * getBlockDimx() + getThreadIdxx()) * getBlockDimy() + getThreadIdxy()) * getBlockDimz()
                + getThreadIdxz();
    }

    public static int getThreadIdxx() {
        return Primitives.isInLaunch() ? Gpu.threadIdxX() : HostThread.threadIdxX;
    }

    public static int getThreadIdxy() {
        return Primitives.isInLaunch() ? Gpu.threadIdxY() : HostThread.threadIdxY;
    }

    public static int getThreadIdxz() {
        return Primitives.isInLaunch() ? Gpu.threadIdxZ() : HostThread.threadIdxZ;
    }

    public static int getBlockIdxx() {
        return Primitives.isInLaunch() ? Run.current().blockX() : HostThread.blockIdxX;
    }

    public static int getBlockIdxy() {
        return Primitives.isInLaunch() ? Run.current().blockY() : HostThread.blockIdxY;
    }

    public static int getBlockDimx() {
        return Primitives.isInLaunch() ? Gpu.blockDimX() : HostThread.blockDimX;
    }

    public static int getBlockDimy() {
        return Primitives.isInLaunch() ? Gpu.blockDimY() : HostThread.blockDimY;
    }

    public static int getBlockDimz() {
        return Primitives.isInLaunch() ? Gpu.blockDimZ() : HostThread.blockDimZ;
    }

    public static long getGridDimx() {
        return Primitives.isInLaunch() ? Run.current().blocksX : HostThread.gridDimX;
    }

    public static long getGridDimy() {
        return Primitives.isInLaunch() ? Run.current().blocksY : HostThread.gridDimY;
    }

    /** This and the setters below give the answers for calls on the host. */
    public static void setIsOnGpu(boolean value) {
        HostThread.isOnGpu = value;
    }

    public static void setThreadIdxx(int value) {
        HostThread.threadIdxX = value;
    }

    public static void setThreadIdxy(int value) {
        HostThread.threadIdxY = value;
    }

    public static void setThreadIdxz(int value) {
        HostThread.threadIdxZ = value;
    }

    public static void setBlockIdxx(int value) {
        HostThread.blockIdxX = value;
    }

    public static void setBlockIdxy(int value) {
        HostThread.blockIdxY = value;
    }

    public static void setBlockDimx(int value) {
        HostThread.blockDimX = value;
    }

    public static void setBlockDimy(int value) {
        HostThread.blockDimY = value;
    }

    public static void setBlockDimz(int value) {
        HostThread.blockDimZ = value;
    }

    public static void setGridDimx(long value) {
        HostThread.gridDimX = value;
    }

    public static void setGridDimy(long value) {
        HostThread.gridDimY = value;
    }

    /** A number that stands for the object during a run. */
    public static long getRef(Object object) {
        return Primitives.addressOf(object);
    }

    public static double sin(double value) {
        return Math.sin(value);
    }

    /** Waits for the block's other threads. One that has returned counts as arrived. */
    public static void syncthreads() {
        if (Primitives.isInLaunch()) {
            Gpu.barrier();
        }
    }

    /** As {@link #syncthreads}, and returns how many of the block's threads gave a vote other than 0. */
    public static int syncthreadsCount(int vote) {
        if (!Primitives.isInLaunch()) {
            return vote != 0 ? 1 : 0;
        }
        // The total is never reset, which would take a third barrier.
        int[] total = Shared.ints(1);
        int before = total[0];
        Gpu.barrier();
        if (vote != 0) {
            Atomics.add(total, 0, 1);
        }
        Gpu.barrier();
        return total[0] - before;
    }

    public static void threadfence() {
        VarHandle.fullFence();
    }

    public static void threadfenceBlock() {
        VarHandle.fullFence();
    }

    public static void threadfenceSystem() {
        VarHandle.fullFence();
    }

    public static byte getSharedByte(int offset) {
        return (byte) Primitives.getBytes(SharedMemory.words(), offset, Byte.BYTES);
    }

    public static void setSharedByte(int offset, byte value) {
        Primitives.setBytes(SharedMemory.words(), offset, Byte.BYTES, value);
    }

    public static char getSharedChar(int offset) {
        return (char) Primitives.getBytes(SharedMemory.words(), offset, Character.BYTES);
    }

    public static void setSharedChar(int offset, char value) {
        Primitives.setBytes(SharedMemory.words(), offset, Character.BYTES, value);
    }

    public static boolean getSharedBoolean(int offset) {
        return Primitives.getBytes(SharedMemory.words(), offset, Byte.BYTES) != 0;
    }

    public static void setSharedBoolean(int offset, boolean value) {
        Primitives.setBytes(SharedMemory.words(), offset, Byte.BYTES, value ? 1 : 0);
    }

    public static short getSharedShort(int offset) {
        return (short) Primitives.getBytes(SharedMemory.words(), offset, Short.BYTES);
    }

    public static void setSharedShort(int offset, short value) {
        Primitives.setBytes(SharedMemory.words(), offset, Short.BYTES, value);
    }

    public static int getSharedInteger(int offset) {
        return (int) Primitives.getBytes(SharedMemory.words(), offset, Integer.BYTES);
    }

    public static void setSharedInteger(int offset, int value) {
        Primitives.setBytes(SharedMemory.words(), offset, Integer.BYTES, value);
    }

    public static long getSharedLong(int offset) {
        return Primitives.getBytes(SharedMemory.words(), offset, Long.BYTES);
    }

    public static void setSharedLong(int offset, long value) {
        Primitives.setBytes(SharedMemory.words(), offset, Long.BYTES, value);
    }

    public static float getSharedFloat(int offset) {
        return Float.intBitsToFloat((int) Primitives.getBytes(SharedMemory.words(), offset, Float.BYTES));
    }

    public static void setSharedFloat(int offset, float value) {
        Primitives.setBytes(SharedMemory.words(), offset, Float.BYTES, Float.floatToRawIntBits(value));
    }

    public static double getSharedDouble(int offset) {
        return Double.longBitsToDouble(Primitives.getBytes(SharedMemory.words(), offset, Double.BYTES));
    }

    public static void setSharedDouble(int offset, double value) {
        Primitives.setBytes(SharedMemory.words(), offset, Double.BYTES, Double.doubleToRawLongBits(value));
    }

    public static Object getSharedObject(int offset) {
        return SharedObjects.get(getSharedInteger(offset));
    }

    /** An object takes 4 bytes. */
    public static void setSharedObject(int offset, Object value) {
        int handle = SharedObjects.handle(offset, value);
        setSharedInteger(offset, handle);
        SharedObjects.put(handle, value);
    }

    public static void atomicAddGlobal(int[] array, int index, int value) {
        Atomics.add(array, index, value);
    }

    public static void atomicAddGlobal(long[] array, int index, long value) {
        Atomics.add(array, index, value);
    }

    public static void atomicAddGlobal(float[] array, int index, float value) {
        Atomics.add(array, index, value);
    }

    /** This and the updates below return the old value. */
    public static double atomicAddGlobal(double[] array, int index, double value) {
        return Atomics.add(array, index, value);
    }

    public static int atomicSubGlobal(int[] array, int index, int value) {
        return Atomics.add(array, index, -value);
    }

    public static int atomicExchGlobal(int[] array, int index, int value) {
        return Atomics.exchange(array, index, value);
    }

    public static long atomicExchGlobal(long[] array, int index, long value) {
        return Atomics.exchange(array, index, value);
    }

    public static float atomicExchGlobal(float[] array, int index, float value) {
        return Atomics.exchange(array, index, value);
    }

    public static int atomicMinGlobal(int[] array, int index, int value) {
        return Atomics.min(array, index, value);
    }

    public static int atomicMaxGlobal(int[] array, int index, int value) {
        return Atomics.max(array, index, value);
    }

    public static int atomicAndGlobal(int[] array, int index, int value) {
        return Atomics.and(array, index, value);
    }

    public static int atomicOrGlobal(int[] array, int index, int value) {
        return Atomics.or(array, index, value);
    }

    public static int atomicXorGlobal(int[] array, int index, int value) {
        return Atomics.xor(array, index, value);
    }

    public static int atomicCASGlobal(int[] array, int index, int compare, int value) {
        return Atomics.compareAndExchange(array, index, compare, value);
    }
}
