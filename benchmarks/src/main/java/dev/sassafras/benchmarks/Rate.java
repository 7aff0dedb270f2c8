package dev.sassafras.benchmarks;

import dev.sassafras.Device;

/** A measurement of the run time itself, which has no twin. It throws if the device's answer is wrong. */
public interface Rate {
    /** Returns the figures, in words. */
    String measure(Device device, boolean small);
}
