package dev.sassafras.internal.backend;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.launch.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** What stands behind a {@code Recording}. This class itself makes the launches one by one. Thread-safe. */
public class Replay {
    /** None is empty. */
    protected final List<Launch> launches = new ArrayList<>();

    private final Backend backend;
    private final Lock turn = new ReentrantLock(true);
    private boolean isClosed;

    protected Replay(Backend backend) {
        this.backend = backend;
    }

    public final void add(Launch launch) {
        turn.lock();
        try {
            requireOpen();
            if (launch.size() > 0) {
                launches.add(launch);
                forget();
            }
        } finally {
            turn.unlock();
        }
    }

    /** Call this between {@link Backend#enter} and {@link Backend#leave}. */
    public final Measurements run(Deadline deadline) {
        long start = System.nanoTime();
        try {
            turn.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Deadline.interrupted();
        }
        try {
            requireOpen();
            Measurements figures = new Measurements();
            for (int next = 0; next < launches.size(); ) {
                next += runFrom(next, deadline.after(figures.kernelNanos), figures);
            }
            noteSuccess();
            figures.totalNanos = System.nanoTime() - start;
            return figures;
        } finally {
            turn.unlock();
        }
    }

    public final void close() {
        turn.lock();
        try {
            isClosed = true;
            launches.clear();
            forget();
        } finally {
            turn.unlock();
        }
    }

    /** Makes this launch and perhaps some after it, waits for them, adds up their figures and returns their number. */
    protected int runFrom(int place, Deadline deadline, Measurements figures) {
        figures.add(backend.execute(launches.get(place), deadline));
        return 1;
    }

    /** All the launches have been made. */
    protected void noteSuccess() {}

    /** The launches are others now. */
    protected void forget() {}

    private void requireOpen() {
        if (isClosed) {
            throw new IllegalStateException("The Recording is closed");
        }
    }
}
