package dev.sassafras.internal;

import java.security.PrivilegedAction;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes background threads, which keep nothing of their makers alive. */
public final class Daemons {
    private Daemons() {}

    /** Gives each piece of work a thread at once. One that is idle for a second ends. */
    public static Executor pool(String name) {
        return new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), work -> of(name, work));
    }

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
