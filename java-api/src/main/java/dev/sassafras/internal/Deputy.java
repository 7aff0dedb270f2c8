package dev.sassafras.internal;

/** A thread that runs a part of another's launch. */
public final class Deputy extends Thread {
    private final Throwable origin;

    /** The origin was made on the launch's own thread. */
    public Deputy(Runnable work, String name, Throwable origin) {
        super(null, work, name, 0, false);
        this.origin = origin;
        setDaemon(true);
    }

    /** The stack of the thread that made the launch which this thread is working for. */
    public static StackTraceElement[] launchingStack() {
        return (Thread.currentThread() instanceof Deputy deputy ? deputy.origin : new Throwable()).getStackTrace();
    }
}
