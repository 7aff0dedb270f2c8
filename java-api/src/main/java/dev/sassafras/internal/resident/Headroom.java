package dev.sassafras.internal.resident;

import java.lang.ref.Reference;

/**
 * Room in the Java heap for bringing the mirror up to date. That must not fail halfway, nor after a launch's
 * stores, so the room is tried for first.
 */
final class Headroom {
    /** For the lists of a traversal. */
    private static final long BYTES_A_MEMBER = 32;
    /** For the lists of a transfer, and a weak reference in a set. */
    private static final long BYTES_A_CHANGED_OBJECT = 256;

    private static final int BLOCK_BYTES = 64 << 10;

    private Headroom() {}

    /** For graphs of so many members that gain and lose so many. */
    static long bytesFor(long members, long gained, long lost) {
        return (members + gained) * BYTES_A_MEMBER + (gained + lost) * BYTES_A_CHANGED_OBJECT;
    }

    /** Whether it is there even without a collection. */
    static boolean isPlain(long bytes) {
        Runtime runtime = Runtime.getRuntime();
        long used = runtime.totalMemory() - runtime.freeMemory();
        // No collector can use all of its heap.
        return used + bytes < runtime.maxMemory() / 4 * 3;
    }

    /** Throws {@link OutOfMemoryError} if it is not there. */
    static void require(long bytes) {
        try {
            if (!isPlain(bytes)) {
                Reference.reachabilityFence(new byte[(int) (bytes / BLOCK_BYTES) + 1][BLOCK_BYTES]);
            }
        } catch (OutOfMemoryError e) {
            throw new OutOfMemoryError(
                    "Keeping track of the resident objects needs " + bytes + " more bytes of Java heap. Raise -Xmx");
        }
    }
}
