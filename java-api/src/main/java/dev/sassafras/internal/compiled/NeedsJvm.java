package dev.sassafras.internal.compiled;

/** Ends an attempt that may yet be given up for another device, and has come to an index for the JVM. Users never see it. */
public final class NeedsJvm extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NeedsJvm() {
        super(null, null, false, false);
    }
}
