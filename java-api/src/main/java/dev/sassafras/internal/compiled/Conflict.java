package dev.sassafras.internal.compiled;

import java.util.List;

/** Ends an attempt that relied on an object which another thread has changed, or is changing. Users never see it. */
final class Conflict extends RuntimeException implements Verdict {
    private static final long serialVersionUID = 1L;

    /** Those that the kernel entered. */
    final transient List<Object> monitors;

    final boolean isLockFree;

    /** The message is the object's path. */
    Conflict(String path, List<Object> monitors, boolean isLockFree) {
        super(path, null, false, false);
        this.monitors = monitors;
        this.isLockFree = isLockFree;
    }
}
