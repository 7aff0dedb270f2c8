package org.trifort.rootbeer.runtime;

import dev.sassafras.spi.Primitives;

/** Times a stretch of one thread's code. */
public class GpuStopwatch {
    private long start;
    private long stop;

    public GpuStopwatch() {}

    public void start() {
        start = Primitives.cycles();
    }

    public void stop() {
        stop = Primitives.cycles();
    }

    /** {@return the device's cycles from the start to the stop; nanoseconds on a JVM} */
    public long getTime() {
        return stop - start;
    }
}
