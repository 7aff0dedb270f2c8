package dev.sassafras.benchmarks;

import dev.sassafras.Device;

/** A measurement of the run time itself, which has no twin. It throws if the device's answer is wrong. */
public interface Rate {
    /** The system property that names the folder of the twins' sources. */
    String TWINS_PROPERTY = "sassafras.benchmarks.twins";

    /** Returns the figures, in words. */
    String measure(Device device, boolean small) throws Exception;
}
