package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.benchmarks.Reference;
import java.io.IOException;
import java.util.Optional;

/** Times a bare copy, which bounds the kernels that only move data. */
final class Limits implements Rate {
    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        Optional<Reference> limits = Reference.build(device, "Limits");
        return limits.isEmpty() ? "measured only on a GPU" : limits.get().run();
    }
}
