package dev.sassafras.benchmarks;

import dev.sassafras.Device;
import java.util.List;

/** A measurement of the run time itself, which has no twin. It throws if the device's answer is wrong. */
public interface Rate {
    /** The system property that names the folder of the twins' sources. */
    String TWINS_PROPERTY = "sassafras.benchmarks.twins";

    /** Returns the figures, in words. */
    String measure(Device device, boolean small) throws Exception;

    /** As {@link #measure(Device, boolean)}, for a rate of several rows: these words of {@code --only} pick some. */
    default String measure(Device device, boolean small, List<String> only) throws Exception {
        return measure(device, small);
    }
}
