package org.trifort.rootbeer.runtime.util;

/** Times stretches of code, in whole milliseconds. */
public class Stopwatch {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private long startNanos;
    private long lastNanos;
    private long totalNanos;
    private long stretches;

    public Stopwatch() {}

    public void start() {
        startNanos = System.nanoTime();
    }

    public void stop() {
        lastNanos = System.nanoTime() - startNanos;
        totalNanos += lastNanos;
        stretches++;
    }

    /** {@return the length of the last stretch that was stopped} */
    public long elapsedTimeMillis() {
        return lastNanos / NANOS_PER_MILLI;
    }

    /** {@return the mean length of all stretches that were stopped, or 0 before the first} */
    public long getAverageTime() {
        return totalNanos / Math.max(1, stretches) / NANOS_PER_MILLI;
    }
}
