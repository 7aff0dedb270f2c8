package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.examples.interpreter.Code;
import dev.sassafras.examples.interpreter.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The example's interpreter, with one script in each thread. Both runs have as many scripts of each kind. */
final class Scripts implements Rate {
    /** The stream runs, and checks, one script in so many. It shares no factor with the number of kinds. */
    private static final int SAMPLE = 5;

    @Override
    public String measure(Device device, boolean small) {
        int count = small ? 40 : 16_384;
        int entries = small ? 100 : Samples.ENTRIES;
        List<Code> equal = compile(count, entries, i -> i * Samples.KIND_COUNT / count);
        // The first launch finds the heap's size.
        run(device, equal, new ArrayList<>());
        equal.parallelStream().limit(count / 16).forEach(Code::run);
        return String.format(
                Locale.ROOT,
                "%,d scripts. Equal within each warp: %s. All different: %s",
                count,
                compare(device, equal),
                compare(device, compile(count, entries, i -> i)));
    }

    private static List<Code> compile(int count, int entries, IntUnaryOperator seed) {
        return IntStream.range(0, count)
                .parallel()
                .mapToObj(i -> Code.compile(Samples.script(seed.applyAsInt(i), entries)))
                .toList();
    }

    private static List<Object> run(Device device, List<Code> scripts, List<LaunchStats> figures) {
        return device.withListener(figures::add).map(scripts, script -> script.run());
    }

    private static String compare(Device device, List<Code> scripts) {
        List<LaunchStats> figures = new ArrayList<>();
        List<Object> results = run(device, scripts, figures);
        int samples = scripts.size() / SAMPLE;
        long start = System.nanoTime();
        if (!IntStream.range(0, samples)
                .parallel()
                .allMatch(k -> scripts.get(k * SAMPLE).run().equals(results.get(k * SAMPLE)))) {
            throw new IllegalStateException("A script's result is not the JVM's");
        }
        double streamSeconds = (System.nanoTime() - start) / 1e9;
        LaunchStats stats = figures.get(0);
        return String.format(
                Locale.ROOT,
                "%,.0f a second, the stream %,.0f; %.1f GiB allocated, peak %.1f GiB, %,d collections",
                scripts.size() / (stats.totalTime().toNanos() / 1e9),
                samples / streamSeconds,
                stats.bytesAllocated() / 0x1p30,
                stats.peakHeapBytes() / 0x1p30,
                stats.collections());
    }
}
