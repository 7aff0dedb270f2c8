package dev.sassafras.internal.host;

/** The fields in which a {@code Throwable} keeps its stack trace. */
public final class ThrowableFields {
    /** On the host, the JVM's own record of the frames; on a device, the kernel's. Neither can read the other's. */
    public static final Layout.Member BACKTRACE = member("backtrace", Object.class);

    private static final Layout.Member DEPTH = member("depth", int.class);
    private static final Layout.Member STACK_TRACE = member("stackTrace", StackTraceElement[].class);
    private static final Object UNASSIGNED =
            Internals.staticValue(Throwable.class, "UNASSIGNED_STACK", StackTraceElement[].class);

    private ThrowableFields() {}

    /**
     * Makes these the frames that were filled in, so that a trace which the program set afterwards still wins.
     *
     * @param frames kept, not copied; null if none were recorded
     */
    public static void setFilledInFrames(Throwable thrown, StackTraceElement[] frames) {
        Raw.putReference(thrown, BACKTRACE.hostOffset(), null);
        Raw.putInt(thrown, DEPTH.hostOffset(), 0);
        Object assigned = Raw.getReference(thrown, STACK_TRACE.hostOffset());
        if (frames != null && (assigned == null || assigned == UNASSIGNED)) {
            Raw.putReference(thrown, STACK_TRACE.hostOffset(), frames);
        }
    }

    private static Layout.Member member(String name, Class<?> type) {
        return Layout.of(Throwable.class).find(name, type.descriptorString());
    }
}
