package dev.sassafras.internal;

import java.util.Arrays;
import java.util.List;

/**
 * Finds the static initialisers that this thread is running. Until one ends, any other thread that uses its class waits
 * (JVMS 5.5), if only to enter a lambda written there. So this thread must not wait for another that runs the user's
 * code.
 */
public final class Initialisers {
    private static final String NAME = "<clinit>";
    /** HotSpot cuts an exception's trace off here. */
    private static final int MAX_TRACE_FRAMES = 1024;

    private Initialisers() {}

    public static boolean isRunningOne() {
        for (StackTraceElement frame : frames()) {
            if (frame.getMethodName().equals(NAME)) {
                return true;
            }
        }
        return false;
    }

    /** The names of their classes, the innermost first. */
    public static List<String> running() {
        return Arrays.stream(frames())
                .filter(frame -> frame.getMethodName().equals(NAME))
                .map(StackTraceElement::getClassName)
                .toList();
    }

    /** An exception's trace takes half the time of a walk, but may be cut off or switched off. */
    private static StackTraceElement[] frames() {
        StackTraceElement[] trace = new Throwable().getStackTrace();
        if (trace.length > 0 && trace.length < MAX_TRACE_FRAMES) {
            return trace;
        }
        return StackWalker.getInstance()
                .walk(all ->
                        all.map(StackWalker.StackFrame::toStackTraceElement).toArray(StackTraceElement[]::new));
    }
}
