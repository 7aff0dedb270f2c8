package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.events.Events;
import dev.sassafras.internal.events.Events.Phase;

/** Shares out a launch's time among its phases, for its figures and for the flight recorder. */
final class Stopwatch {
    final Measurements figures = new Measurements();
    /** What counts against the timeout. */
    long runningNanos;

    private final long start = System.nanoTime();
    private long lapStart = start;
    private String kernel;
    private Phase phase = Phase.PREPARE;
    private Object phaseEvent;
    private Object launchEvent;

    /** Call this once the kernel has been found. */
    void begin(String kernelName) {
        kernel = kernelName;
        launchEvent = Events.beginLaunch();
    }

    void enter(Phase next) {
        if (next != phase) {
            charge();
            phase = next;
            phaseEvent = Events.nextPhase(phaseEvent, next, kernel);
        }
    }

    /** Counts the time since the last lap for the present phase. A kernel's own is added by who waits for it. */
    void charge() {
        long nanos = lap();
        switch (phase) {
            case PREPARE -> figures.prepareNanos += nanos;
            case UPLOAD, KERNEL -> figures.uploadNanos += nanos;
            case DOWNLOAD -> figures.downloadNanos += nanos;
        }
    }

    /** Returns the time since the last lap, which then counts for no phase. */
    long lap() {
        long previous = lapStart;
        lapStart = System.nanoTime();
        return lapStart - previous;
    }

    void end(String device, int indices, boolean hasSucceeded) {
        charge();
        figures.totalNanos = lapStart - start;
        phase = Phase.PREPARE;
        phaseEvent = Events.nextPhase(phaseEvent, null, kernel);
        Events.endLaunch(launchEvent, device, kernel, indices, hasSucceeded ? figures : null);
    }
}
