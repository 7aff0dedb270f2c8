package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.benchmarks.Rate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import java.util.stream.IntStream;

/** A launch in which one index of 10,000 is handed back to log a warning, beside one in which none is. */
final class RareWarning implements Rate {
    private static final int EVERY = 10_000;
    private static final Logger LOG = Logger.getLogger(RareWarning.class.getName());

    @Override
    public String measure(Device device, boolean small) {
        System.setProperty("sassafras.strict", "false");
        List<String> lines = new ArrayList<>(List.of("medians in ms"));
        for (int n : small ? new int[] {EVERY} : new int[] {EVERY, 1_000_000}) {
            for (int steps : small ? new int[] {1} : new int[] {1, 10_000}) {
                for (boolean storesFirst : new boolean[] {false, true}) {
                    int calls = small ? 3 : n == EVERY ? 1001 : 41;
                    double none = time(device, n, steps, storesFirst, calls, 1);
                    double some = time(device, n, steps, storesFirst, calls, -1);
                    lines.add(String.format(
                            Locale.ROOT,
                            "%,9d indices of %,6d steps, %-6s the store: none logs %8.3f, some log %8.3f, ratio %.2f",
                            n,
                            steps,
                            storesFirst ? "after" : "before",
                            none,
                            some,
                            some / none));
                }
            }
        }
        return String.join("\n    ", lines);
    }

    private static double time(Device device, int n, int steps, boolean storesFirst, int calls, double rarePrice) {
        double[] prices = IntStream.range(0, n)
                .mapToDouble(i -> i % EVERY == EVERY / 2 ? rarePrice : i)
                .toArray();
        double[] values = new double[n];
        AtomicInteger warnings = new AtomicInteger();
        // Counted and dropped, so that the time is not a console's.
        LOG.setFilter(record -> warnings.incrementAndGet() < 0);
        double[] millis = new double[calls];
        for (int call = 0; call < calls; call++) {
            long start = System.nanoTime();
            if (storesFirst) {
                device.forEach(n, i -> {
                    values[i] = compound(prices[i], steps);
                    check(prices[i]);
                });
            } else {
                device.forEach(n, i -> {
                    check(prices[i]);
                    values[i] = compound(prices[i], steps);
                });
            }
            millis[call] = (System.nanoTime() - start) / 1e6;
        }
        boolean isRight = IntStream.range(0, n).parallel().allMatch(i -> values[i] == compound(prices[i], steps));
        if (!isRight || warnings.get() != (rarePrice < 0 ? calls * (n / EVERY) : 0)) {
            throw new IllegalStateException("The device's output or its " + warnings + " warnings are not the JVM's");
        }
        Arrays.sort(millis);
        return millis[calls / 2];
    }

    private static void check(double price) {
        if (price < 0) {
            System.getLogger(RareWarning.class.getName()).log(System.Logger.Level.WARNING, "negative price");
        }
    }

    private static double compound(double price, int steps) {
        for (int step = 0; step < steps; step++) {
            price = price * 1.0001 + 0.5;
        }
        return price;
    }
}
