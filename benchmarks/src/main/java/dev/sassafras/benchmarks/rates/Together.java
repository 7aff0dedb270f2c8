package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.IndexKernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Rate;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.TimeoutException;

/** The device in a list with the processor, beside each alone, on work that suits one, the other, or both. */
final class Together implements Rate {
    private static final int LAUNCHES = 7;
    /** A device alone is not waited for once it has taken this many times as long as the list. */
    private static final int HOPELESS = 4;

    /** The kernel stores to every element of the output. */
    private record Work(String name, float[] output, IndexKernel kernel) {}

    @Override
    public String measure(Device device, boolean small) {
        StringJoiner figures = new StringJoiner(". ");
        try (Device cpu = Device.open("cpu");
                Device both = Device.open(device.name() + ",cpu")) {
            figures.add(compare(primePairs(small ? 1 << 10 : 1 << 23), device, cpu, both));
            figures.add(
                    compare(orbits("many orbits", small ? 1 << 10 : 1 << 24, small ? 10 : 1 << 16), device, cpu, both));
            figures.add(compare(orbits("few orbits", 32, small ? 10 : 1 << 24), device, cpu, both));
            figures.add(compare(stream(small ? 1 << 17 : 1 << 29), device, cpu, both));
        }
        return figures.toString();
    }

    /** Trial division, in which few indices get far: most of a GPU's lanes idle. */
    private static Work primePairs(int n) {
        float[] out = new float[n];
        return new Work("prime pairs", out, i -> {
            long candidate = (1L << 50) + i;
            long divisor = 2;
            while (divisor < 1 << 14 && candidate % divisor != 0 && (candidate + 2) % divisor != 0) {
                divisor++;
            }
            out[i] = divisor;
        });
    }

    private static Work orbits(String name, int n, int steps) {
        float[] out = new float[n];
        return new Work(name, out, i -> {
            float x = (i + 1f) / (n + 1f);
            for (int step = 0; step < steps; step++) {
                x = 3.9f * x * (1 - x);
            }
            out[i] = x;
        });
    }

    private static Work stream(int n) {
        float[] x = Noise.floats(n, 1);
        float[] y = Noise.floats(n, 2);
        float[] out = new float[n];
        return new Work("one pass", out, i -> out[i] = x[i] + y[i]);
    }

    private static String compare(Work work, Device device, Device cpu, Device both) {
        Launches together = launch(work, both);
        float[] expected = work.output.clone();
        double seconds = together.medianSeconds(LaunchStats::totalTime);
        double onDevice = alone(work, device, seconds, expected);
        double onCpu = alone(work, cpu, seconds, expected);
        return String.format(
                Locale.ROOT,
                "%s: %s %s, cpu %s, both %.0f ms %s, %.2f of the better",
                work.name,
                device.name(),
                milliseconds(onDevice, seconds),
                milliseconds(onCpu, seconds),
                1e3 * seconds,
                together.all().get(LAUNCHES - 1).shares(),
                seconds / Math.min(onDevice, onCpu));
    }

    private static double alone(Work work, Device device, double secondsTogether, float[] expected) {
        int n = work.output.length;
        Arrays.fill(work.output, -1);
        try {
            device.withTimeout(Duration.ofMillis(100 + (long) (1e3 * HOPELESS * secondsTogether)))
                    .forEach(n, work.kernel);
        } catch (DeviceException e) {
            if (e.getCause() instanceof TimeoutException) {
                return Double.POSITIVE_INFINITY;
            }
            throw e;
        }
        if (!Arrays.equals(expected, work.output)) {
            throw new IllegalStateException("The list and " + device + " disagree on " + work.name);
        }
        return Launches.repeat(3, () -> device.forEach(n, work.kernel)).medianSeconds(LaunchStats::totalTime);
    }

    /** The first launch is not timed. */
    private static Launches launch(Work work, Device device) {
        device.forEach(work.output.length, work.kernel);
        return Launches.repeat(LAUNCHES, () -> device.forEach(work.output.length, work.kernel));
    }

    private static String milliseconds(double seconds, double secondsTogether) {
        return Double.isInfinite(seconds)
                ? String.format(Locale.ROOT, "over %.0f ms", 1e3 * HOPELESS * secondsTogether)
                : String.format(Locale.ROOT, "%.0f ms", 1e3 * seconds);
    }
}
