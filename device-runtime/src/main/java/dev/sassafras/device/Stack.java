package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Keeps a recursive kernel within its stack. */
@Unchecked
final class Stack {
    /** A JVM's default stack of 1 MiB holds no more frames. It also ends a recursion that has become a loop. */
    private static final int MAX_DEPTH = 1 << 16;

    private Stack() {}

    static void begin() {
        ThreadState.recursionEnd(Raw.stackPointer() - Raw.constantInt(Raw.launchBlock(), Abi.LAUNCH_RECURSION_BYTES));
    }

    /** Whether recursion may go on, rather than throw {@link StackOverflowError}. */
    static boolean mayDeepen(int depth) {
        return depth < MAX_DEPTH;
    }

    /** Whether recursion may go on in the stack. */
    @AlwaysInline
    static boolean hasRoom() {
        return excess() < 0;
    }

    /** In a variant that cannot go on in the heap. */
    @NeverInline
    static void askForRoom() {
        Stopping.rerun(mayGrow() ? Abi.RERUN_STACK : Abi.RERUN_HEAP_FRAMES);
    }

    /** Frames in the stack are faster than those in the heap. */
    @AlwaysInline
    static void growIfPossible() {
        if (mayGrow()) {
            Stopping.rerun(Abi.RERUN_STACK);
        }
    }

    /** In every other function that calls one. The host adds room for one more frame. */
    @AlwaysInline
    static void requireRoom() {
        if (excess() > Raw.constantInt(Raw.launchBlock(), Abi.LAUNCH_STACK_RESERVE)) {
            Stopping.rerun(Abi.RERUN_STACK);
        }
    }

    @AlwaysInline
    private static boolean mayGrow() {
        return Raw.constantInt(Raw.launchBlock(), Abi.LAUNCH_MAY_GROW_STACK) != 0;
    }

    /** How far the stack has grown beyond recursion's part. */
    @AlwaysInline
    private static int excess() {
        return (int) (ThreadState.recursionEnd() - Raw.stackPointer());
    }
}
