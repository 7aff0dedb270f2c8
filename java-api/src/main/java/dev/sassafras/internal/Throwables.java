package dev.sassafras.internal;

/** Lets a kernel's exception out as itself. */
public final class Throwables {
    private Throwables() {}

    /** Throws even a checked exception. The result lets callers write {@code throw rethrow(e)}. */
    @SuppressWarnings("unchecked") // The cast is erased, which is the purpose.
    public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
