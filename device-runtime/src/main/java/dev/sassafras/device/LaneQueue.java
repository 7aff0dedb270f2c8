package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * The lanes of a warp that come to one monitor together. Only the lowest competes for it, and each hands it on to the next,
 * with no fence for the rest of the device.
 *
 * <p>A lane in the queue cannot see a stop. So the one before it must leave the monitor, end, or {@link #disband} the queue
 * before it waits for its warp or block.
 */
@Unchecked
final class LaneQueue {
    private LaneQueue() {}

    @AlwaysInline
    static boolean serves() {
        return Raw.isGpu() && ThreadState.locksHeld() == 0;
    }

    /** Returns whether the monitor is now this thread's. Otherwise it is the first, or the one before it has let it go. */
    @AlwaysInline
    static boolean awaitTurn(Object object, int self) {
        long address = Raw.addressOf(object);
        int active = Raw.activeLanes();
        int queue = Raw.matchLanes(active, (int) address) & Raw.matchLanes(active, (int) (address >>> Integer.SIZE));
        int own = 1 << Raw.lane();
        if (queue == own) {
            return false;
        }
        int later = queue & -2 * own;
        int heir = Raw.shuffle(queue, self, Integer.numberOfTrailingZeros(later != 0 ? later : own));
        boolean isFirst = queue == (own | later);
        if (!isFirst) {
            Admission.countLoss();
        }
        // It will be handed the monitor, so it must not give up while lower indices go on.
        ThreadState.locksHeld(1);
        for (; queue != (own | later); queue &= queue - 1) {
            Raw.meetLanes(queue);
        }
        if (later != 0) {
            ThreadState.queuedMonitor(address);
            ThreadState.heirs((long) heir << Integer.SIZE | queue & 0xffffffffL);
        }
        boolean isOwner = !isFirst && Raw.loadIntRelaxed(object, Abi.HEADER_LOCK_OWNER) == self;
        ThreadState.locksHeld(isOwner ? 1 : 0);
        return isOwner;
    }

    /** Returns false if no lane is waiting for it. */
    @AlwaysInline
    static boolean handOn(Object object) {
        if (!Raw.isGpu() || ThreadState.queuedMonitor() != Raw.addressOf(object)) {
            return false;
        }
        ThreadState.queuedMonitor(0);
        Raw.storeRelaxed(object, Abi.HEADER_LOCK_OWNER, (int) (ThreadState.heirs() >>> Integer.SIZE));
        Raw.meetLanes((int) ThreadState.heirs());
        return true;
    }

    /** Lets the next lane compete for itself. */
    @AlwaysInline
    static void disband() {
        if (Raw.isGpu() && ThreadState.queuedMonitor() != 0) {
            ThreadState.queuedMonitor(0);
            Raw.meetLanes((int) ThreadState.heirs());
        }
    }
}
