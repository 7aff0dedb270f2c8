package dev.sassafras.internal.host;

import dev.sassafras.internal.jni.NativeLibrary;

/** A growing run of bytes outside the Java heap, where a large graph's bookkeeping costs the collector nothing. */
public final class OffHeap implements AutoCloseable {
    static final int FIRST_CAPACITY = 1024;

    private long address;
    private long capacity;
    private long size;

    /** Adds bytes that are not initialised, and returns their offset. */
    public long extend(long bytes) {
        long start = size;
        if (start + bytes > capacity) {
            long larger = Math.max(Math.max(FIRST_CAPACITY, capacity * 2), start + bytes);
            address = Raw.reallocateMemory(address, larger);
            capacity = larger;
        }
        size = start + bytes;
        return start;
    }

    public void addInt(int value) {
        putInt(extend(Integer.BYTES), value);
    }

    public long size() {
        return size;
    }

    long capacity() {
        return capacity;
    }

    /** For bytes that are read at random and grow no more. Call it before they are touched. */
    public void preferHugePages() {
        NativeLibrary.load().preferHugePages(address, size);
    }

    void clear() {
        size = 0;
    }

    public void zero(long offset, long bytes) {
        Raw.setMemory(address + offset, bytes, (byte) 0);
    }

    /** Atomically. Returns whether the word was 0. */
    public boolean fillIfZero(long offset, long value) {
        return Raw.compareAndSetLong(null, address + offset, 0, value);
    }

    public int getInt(long offset) {
        return Raw.getInt(null, address + offset);
    }

    public void putInt(long offset, int value) {
        Raw.putInt(null, address + offset, value);
    }

    public long getLong(long offset) {
        return Raw.getLong(null, address + offset);
    }

    public void putLong(long offset, long value) {
        Raw.putLong(null, address + offset, value);
    }

    @Override
    public void close() {
        Raw.freeMemory(address);
        address = 0;
        capacity = 0;
        size = 0;
    }
}
