package dev.sassafras.device.jdk;

import dev.sassafras.device.ThreadState;

/** What {@code Thread.currentThread()} answers. Each index is a new thread. */
final class OwnThread {
    /** The JVM counts its threads from 1. */
    private static final long FIRST_ID = 1L << 62;

    private OwnThread() {}

    static long id() {
        return FIRST_ID + ThreadState.index();
    }

    static int hash() {
        return (int) ThreadState.index() * 0x9e3779b9 >>> 1;
    }

    /** It is not virtual, and an interrupt ends the launch before any index could see it. */
    static boolean no() {
        return false;
    }
}
