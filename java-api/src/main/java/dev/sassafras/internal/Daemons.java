package dev.sassafras.internal;

import java.security.PrivilegedAction;

/** Makes background threads, which keep nothing of their makers alive. */
public final class Daemons {
    private Daemons() {}

    /** It is not started yet. */
    @SuppressWarnings("removal") // Up to JDK 23, a thread holds the loaders of all classes on its maker's stack.
    public static Thread of(String name, Runnable work) {
        Thread thread = java.security.AccessController.doPrivileged(new PrivilegedAction<>() {
            @Override
            public Thread run() {
                return new Thread(null, work, name, 0, false);
            }
        });
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }
}
