package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Keeps a recursive kernel within its stack. */
@Unchecked
final class Stack {
    /** About what a JVM's default stack holds. It also ends a recursion that the optimiser has made a loop. */
    private static final int MAX_DEPTH = 20_000;

    private Stack() {}

    static void begin() {
        ThreadState.stackBase(Raw.stackPointer());
    }

    /** Whether recursion may go on. The last quarter of the stack is for other calls, and for making the error. */
    static boolean hasRoom(int depth) {
        Stopping.poll(1);
        if (used() < size() - (size() >> 2)) {
            return depth < MAX_DEPTH;
        }
        if (depth < Raw.constantInt(Raw.launchBlock(), Abi.LAUNCH_OVERFLOW_DEPTH)) {
            Stopping.rerun(Abi.RERUN_STACK);
        }
        return false;
    }

    /** In every function that calls another. The host adds room for one more frame. */
    static void requireRoom() {
        if (used() > size()) {
            Stopping.rerun(Abi.RERUN_STACK);
        }
    }

    @AlwaysInline
    private static int used() {
        return (int) (ThreadState.stackBase() - Raw.stackPointer());
    }

    @AlwaysInline
    private static int size() {
        return Raw.constantInt(Raw.launchBlock(), Abi.LAUNCH_STACK_BYTES);
    }
}
