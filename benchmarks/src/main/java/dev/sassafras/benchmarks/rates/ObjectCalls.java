package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Rate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Whole calls of {@code map} that do a few operations for each object, beside the parallel stream that they replace. */
final class ObjectCalls implements Rate {
    private static final int FEW = 4_000;
    private static final int MANY = 4_000_000;

    private record Trade(int id, double spot, double strike, String desk) {}

    private record Quote(int id, double price, double delta) {}

    private static Quote quote(Trade trade) {
        return new Quote(trade.id, Math.max(trade.spot - trade.strike, 0), trade.spot / trade.strike);
    }

    private static Double value(Trade trade) {
        return trade.spot * trade.strike;
    }

    private static String label(Trade trade) {
        return trade.desk + ":" + trade.id;
    }

    @Override
    public String measure(Device device, boolean small) {
        List<String> lines = new ArrayList<>(List.of("medians in ms, with the last call's phases"));
        for (int n : small ? new int[] {FEW} : new int[] {FEW, MANY}) {
            List<Trade> trades = IntStream.range(0, n)
                    .mapToObj(i -> new Trade(i, 50 + i % 101, 60 + i % 83, "desk" + i % 1000))
                    .toList();
            Race race = new Race(device, trades, n == FEW && !small ? 2001 : 5);
            lines.add(race.run("records", on -> on.map(trades, ObjectCalls::quote), ObjectCalls::quote));
            lines.add(race.run("boxes", on -> on.map(trades, ObjectCalls::value), ObjectCalls::value));
            lines.add(race.run("strings", on -> on.map(trades, ObjectCalls::label), ObjectCalls::label));
        }
        return String.join("\n    ", lines);
    }

    private record Race(Device device, List<Trade> trades, int calls) {
        <R> String run(String results, Function<Device, List<R>> call, Function<Trade, R> function) {
            LaunchStats[] last = new LaunchStats[1];
            Device heard = device.withListener(stats -> last[0] = stats);
            Supplier<List<R>> stream =
                    () -> trades.parallelStream().map(function).toList();
            if (!call.apply(heard).equals(stream.get())) {
                throw new IllegalStateException("The " + results + " came wrong");
            }
            double onDevice = medianMillis(() -> call.apply(heard));
            double inStream = medianMillis(stream);
            return String.format(
                    Locale.ROOT,
                    "%,9d to %-7s %8.2f (up %.2f, kernel %.2f, down %.2f), stream %.2f, ratio %.1f",
                    trades.size(),
                    results,
                    onDevice,
                    last[0].uploadTime().toNanos() / 1e6,
                    last[0].kernelTime().toNanos() / 1e6,
                    last[0].downloadTime().toNanos() / 1e6,
                    inStream,
                    onDevice / inStream);
        }

        private double medianMillis(Supplier<?> call) {
            double[] millis = new double[calls];
            for (int k = 0; k < calls; k++) {
                long start = System.nanoTime();
                call.get();
                millis[k] = (System.nanoTime() - start) / 1e6;
            }
            Arrays.sort(millis);
            return millis[calls / 2];
        }
    }
}
