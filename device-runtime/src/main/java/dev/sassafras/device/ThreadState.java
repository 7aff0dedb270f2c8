package dev.sassafras.device;

/** The variables of one thread, each with a method that reads it and one that writes it. */
public final class ThreadState {
    private ThreadState() {}

    /** The index that the thread is running. */
    @ThreadVariable(0)
    public static native long index();

    @ThreadVariable(0)
    public static native void index(long value);

    /** The next free byte of its chunk of the heap. */
    @ThreadVariable(1)
    public static native long chunkCursor();

    @ThreadVariable(1)
    public static native void chunkCursor(long value);

    /** Where that chunk ends. */
    @ThreadVariable(2)
    public static native long chunkEnd();

    @ThreadVariable(2)
    public static native void chunkEnd(long value);

    /** How large a chunk it takes next. */
    @ThreadVariable(3)
    public static native long nextChunkBytes();

    @ThreadVariable(3)
    public static native void nextChunkBytes(long value);

    /** The lowest stack pointer at which recursion may go on. */
    @ThreadVariable(4)
    public static native long recursionEnd();

    @ThreadVariable(4)
    public static native void recursionEnd(long value);

    /** How many of its block's barriers it has passed, where a stop needs that. */
    @ThreadVariable(7)
    public static native long barriersPassed();

    @ThreadVariable(7)
    public static native void barriersPassed(long value);

    /** Where on its stack the collector's state lies, or 0 if the launch frees nothing. */
    @ThreadVariable(8)
    public static native long worker();

    @ThreadVariable(8)
    public static native void worker(long value);

    /** How many monitors it holds. */
    @ThreadVariable(5)
    public static native long locksHeld();

    @ThreadVariable(5)
    public static native void locksHeld(long value);

    /** The address of the monitor for which lanes queue behind it, or 0. */
    @ThreadVariable(13)
    public static native long queuedMonitor();

    @ThreadVariable(13)
    public static native void queuedMonitor(long value);

    /** Those lanes and its own; and in the upper half, the owner's word of the next. */
    @ThreadVariable(14)
    public static native long heirs();

    @ThreadVariable(14)
    public static native void heirs(long value);

    /** The address of the shared word that its index last looked at; 0 until the index is admitted. */
    @ThreadVariable(15)
    public static native long watched();

    @ThreadVariable(15)
    public static native void watched(long value);

    /** How often in a row its warp has waited or tried in vain. */
    @ThreadVariable(16)
    public static native long losses();

    @ThreadVariable(16)
    public static native void losses(long value);

    /** The weight of the loops' trips since it last looked whether to stop. */
    @ThreadVariable(6)
    public static native long pollCount();

    @ThreadVariable(6)
    public static native void pollCount(long value);

    /** The state of its unseeded random numbers, or 0 until it has drawn one. */
    @ThreadVariable(11)
    public static native long seed();

    @ThreadVariable(11)
    public static native void seed(long value);

    /** When it first asked for the time of day, or 0. */
    @ThreadVariable(12)
    public static native long firstLookAtClock();

    @ThreadVariable(12)
    public static native void firstLookAtClock(long value);

    /** One more than the index that {@link #localsHead} belongs to. */
    @ThreadVariable(9)
    public static native long localsOwner();

    @ThreadVariable(9)
    public static native void localsOwner(long value);

    /** The address of an array whose words refer to the first of that index's thread-local entries, and to itself. */
    @ThreadVariable(10)
    public static native long localsHead();

    @ThreadVariable(10)
    public static native void localsHead(long value);

    /** The next free byte of its {@link PrivateHeap}. It goes on past the end. */
    @ThreadVariable(17)
    public static native long privateCursor();

    @ThreadVariable(17)
    public static native void privateCursor(long value);

    /** Where that heap ends. */
    @ThreadVariable(18)
    public static native long privateEnd();

    @ThreadVariable(18)
    public static native void privateEnd(long value);
}
