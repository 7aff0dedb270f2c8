package dev.sassafras.internal.commit;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * The host's twins of the objects that a kernel made. Each one's number goes into the lock word of the fetched copy's
 * header, so finding it takes no table. Thread-safe: each thread adds to blocks of its own.
 */
final class MadeObjects {
    private static final int BLOCK_BITS = 8;
    private static final int BLOCK = 1 << BLOCK_BITS;
    /** No lock word of the device's has this in the place of its mark. */
    private static final long MARK = 0xffffL << Byte.SIZE * (Abi.HEADER_MARK - Abi.HEADER_LOCK_OWNER);

    private volatile Object[][] blocks = {};
    private int blockCount;

    /** Returns null for an object that has no twin yet. */
    Object find(long lockWord) {
        long word = Raw.getLong(null, lockWord);
        if ((word & MARK) != MARK) {
            return null;
        }
        VarHandle.acquireFence();
        return blocks[(int) word >>> BLOCK_BITS][(int) word & BLOCK - 1];
    }

    boolean isLocked(long lockWord) {
        long word = Raw.getLong(null, lockWord);
        return (int) word != 0 && (word & MARK) != MARK;
    }

    /** Returns the first number in it. */
    private synchronized int addBlock(Object[] block) {
        if (blockCount > Integer.MAX_VALUE >> BLOCK_BITS) {
            throw new DeviceException("A launch moves at most " + Integer.MAX_VALUE + " objects each way");
        }
        Object[][] all = blockCount < blocks.length ? blocks : Arrays.copyOf(blocks, 2 * blockCount + 1);
        all[blockCount] = block;
        blocks = all;
        return blockCount++ << BLOCK_BITS;
    }

    /** One thread's means to add. */
    final class Adder {
        private final boolean isAlone;
        private Object[] block;
        private int next;

        /** @param isAlone whether no other thread adds while this one does */
        Adder(boolean isAlone) {
            this.isAlone = isAlone;
        }

        /** Returns false if another thread has given the object a twin first. */
        boolean add(long lockWord, Object twin) {
            if (block == null) {
                block = new Object[BLOCK];
                next = addBlock(block);
            }
            block[next & BLOCK - 1] = twin;
            long word = Raw.getLong(null, lockWord);
            if (isAlone) {
                Raw.putLong(null, lockWord, MARK | next);
            } else if ((word & MARK) == MARK || !Raw.compareAndSetLong(null, lockWord, word, MARK | next)) {
                return false;
            }
            if ((++next & BLOCK - 1) == 0) {
                block = null;
            }
            return true;
        }
    }
}
