package dev.sassafras.internal.compiled;

/** A kernel has gone on for long without the indices that need the JVM, and has been stopped. */
final class Stalled extends RuntimeException {
    private static final long serialVersionUID = 1;

    Stalled() {
        super("its indices may be waiting for those that need the JVM", null, false, false);
    }
}
