package dev.sassafras.internal.host;

import dev.sassafras.DeviceException;
import java.util.Arrays;

/** A list that grows in small chunks, so that it is never copied and its newest part is cheap to store into. */
public final class ObjectList {
    private static final int CHUNK_BITS = 12;
    private static final int CHUNK = 1 << CHUNK_BITS;
    private static final int FIRST_CHUNK = 32;

    private Object[][] chunks = {new Object[FIRST_CHUNK]};
    private int size;

    /** Returns the object's index. */
    public int add(Object object) {
        int chunk = size >>> CHUNK_BITS;
        int place = size & (CHUNK - 1);
        if (size == FIRST_CHUNK) {
            chunks[0] = Arrays.copyOf(chunks[0], CHUNK);
        } else if (place == 0 && chunk > 0) {
            addChunk(chunk);
        }
        chunks[chunk][place] = object;
        return size++;
    }

    /** Adds nulls, for {@link #set} to replace. */
    void addBlanks(int count) {
        for (int left = count; left > 0; ) {
            add(null);
            int skipped = Math.min(left - 1, chunks[size - 1 >>> CHUNK_BITS].length - 1 - (size - 1 & CHUNK - 1));
            size += skipped;
            left -= 1 + skipped;
        }
    }

    /** The last object takes its index. */
    public void remove(int index) {
        set(index, get(--size));
        set(size, null);
    }

    void set(int index, Object object) {
        chunks[index >>> CHUNK_BITS][index & (CHUNK - 1)] = object;
    }

    public Object get(int index) {
        return chunks[index >>> CHUNK_BITS][index & (CHUNK - 1)];
    }

    int size() {
        return size;
    }

    private void addChunk(int chunk) {
        if (size > Integer.MAX_VALUE - CHUNK) {
            throw new DeviceException("A launch moves at most " + size + " objects each way");
        }
        if (chunk == chunks.length) {
            chunks = Arrays.copyOf(chunks, chunk * 2);
        }
        chunks[chunk] = new Object[CHUNK];
    }
}
