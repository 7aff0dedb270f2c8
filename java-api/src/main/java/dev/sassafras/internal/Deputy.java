package dev.sassafras.internal;

/** A thread that runs a part of another's launch. */
public final class Deputy extends Thread {
    private final Throwable origin;
    private final Thread launcher = launchingThread();

    /** Call this on the launch's own thread, on which the origin was made. */
    public Deputy(Runnable work, String name, Throwable origin) {
        super(null, work, name, 0, false);
        this.origin = origin;
        setDaemon(true);
    }

    /** The thread that made the launch which this thread is working for. */
    public static Thread launchingThread() {
        return Thread.currentThread() instanceof Deputy deputy ? deputy.launcher : Thread.currentThread();
    }

    /** The stack of the thread that made the launch which this thread is working for. */
    public static StackTraceElement[] launchingStack() {
        return (Thread.currentThread() instanceof Deputy deputy ? deputy.origin : new Throwable()).getStackTrace();
    }
}
