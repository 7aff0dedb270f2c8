package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Spin locks in objects' headers, whose waiters back off. From sm_70 on, the lanes of one warp can wait for each other. */
@Unchecked
final class Monitors {
    private Monitors() {}

    @NeverInline
    static void enter(Object object) {
        int self = (int) ThreadState.index() + 1;
        if (LaneQueue.serves() && LaneQueue.awaitTurn(object, self)) {
            return;
        }
        int owner;
        // One loop, in which NVIDIA's assembler lets the warp's other lanes run at each nap.
        for (int losses = 0, naps = 0; ; Blocks.awaitMonitor(object)) {
            if (naps-- <= 0) {
                owner = claim(object, self, losses);
                if (owner == 0 || owner == self) {
                    break;
                }
                losses++;
                naps = Raw.isGpu() ? Backoff.afterLoss(self, losses) : 0;
            }
        }
        if (owner == self) {
            char depth = (char) (Raw.loadChar(object, Abi.HEADER_LOCK_DEPTH) + 1);
            if (depth == 0) {
                // A JVM keeps each entry on its stack, which has no room for so many.
                Failures.failOutOfLine(Abi.FAILURE_STACK_OVERFLOW, Raw.site(), Raw.path(), 0);
            }
            Raw.store(object, Abi.HEADER_LOCK_DEPTH, depth);
        } else {
            noteFirstEntry(object);
        }
    }

    @NeverInline
    static boolean tryEnter(Object object) {
        int self = (int) ThreadState.index() + 1;
        int owner = Raw.compareAndExchange(object, Abi.HEADER_LOCK_OWNER, 0, self);
        if (owner == 0) {
            noteFirstEntry(object);
        } else if (owner == self) {
            enter(object);
        }
        return owner == 0 || owner == self;
    }

    /** Takes it if it is free, and returns who had it. After a loss it looks first, which disturbs the owner less. */
    @AlwaysInline
    private static int claim(Object object, int self, int losses) {
        int owner = losses == 0 ? 0 : Raw.loadIntRelaxed(object, Abi.HEADER_LOCK_OWNER);
        return owner != 0 ? owner : Raw.compareAndExchange(object, Abi.HEADER_LOCK_OWNER, 0, self);
    }

    /** How often this thread has entered it and not left. */
    static int entries(Object object) {
        boolean isOwner = Raw.loadIntRelaxed(object, Abi.HEADER_LOCK_OWNER) == (int) ThreadState.index() + 1;
        return isOwner ? Raw.loadChar(object, Abi.HEADER_LOCK_DEPTH) + 1 : 0;
    }

    @AlwaysInline
    private static void noteFirstEntry(Object object) {
        if (isStaged(object)) {
            Raw.store(object, Abi.HEADER_MARK, (char) Abi.MARK_ENTERED);
        }
        // Cheaper than a fence, which would wait for this thread's own stores too.
        Raw.loadIntAcquire(object, Abi.HEADER_LOCK_OWNER);
        ThreadState.locksHeld(ThreadState.locksHeld() + 1);
    }

    /** Whether it lies in the launch's own block, where the host looks for marks. */
    @AlwaysInline
    static boolean isStaged(Object object) {
        long offset = Raw.addressOf(object) - Raw.launchBlock();
        return offset > 0 && offset < Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_BLOCK_BYTES);
    }

    @NeverInline
    static void exit(Object object) {
        char depth = Raw.loadChar(object, Abi.HEADER_LOCK_DEPTH);
        if (depth != 0) {
            Raw.store(object, Abi.HEADER_LOCK_DEPTH, (char) (depth - 1));
        } else {
            ThreadState.locksHeld(ThreadState.locksHeld() - 1);
            if (!LaneQueue.handOn(object)) {
                Raw.storeIntRelease(object, Abi.HEADER_LOCK_OWNER, 0);
            }
        }
    }
}
