package dev.sassafras.internal.backend;

import java.lang.ref.Cleaner;

/** Closes a device that the program can no longer reach. That may wait long, so each has a thread of its own. */
public final class Abandoned extends Thread {
    private static final Cleaner CLEANER = Cleaner.create();

    private final Backend backend;

    private Abandoned(Backend backend) {
        super(null, null, "sassafras-close", 0, false);
        this.backend = backend;
        setDaemon(true);
    }

    /** Clean the result once the backend is closed. The backend must not lead to its handle. */
    public static Cleaner.Cleanable closeAfter(Object handle, Backend backend) {
        return CLEANER.register(handle, () -> {
            if (!backend.isClosed()) {
                new Abandoned(backend).start();
            }
        });
    }

    /** Whether this thread is one, so that nobody is waiting for it. */
    public static boolean isThisThread() {
        return Thread.currentThread() instanceof Abandoned;
    }

    @Override
    public void run() {
        try {
            backend.close();
        } catch (RuntimeException | Error e) {
            System.getLogger("dev.sassafras")
                    .log(
                            System.Logger.Level.WARNING,
                            "The device " + backend.name() + " was dropped while open, and closing it failed",
                            e);
        }
    }
}
