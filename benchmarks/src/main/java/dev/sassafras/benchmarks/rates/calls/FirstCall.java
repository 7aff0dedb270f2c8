package dev.sassafras.benchmarks.rates.calls;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Reference;
import dev.sassafras.benchmarks.rates.calls.Trades.Trade;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A program's first call, on a device that it has just opened, beside its first stream. */
public final class FirstCall {
    private FirstCall() {}

    public static Timing inNewJvm(Device device, int n) throws IOException, InterruptedException {
        return Timing.decode(Reference.output(Reference.java(FirstCall.class, device.name(), Integer.toString(n))));
    }

    /** What the new JVM runs. */
    public static void main(String[] args) {
        List<Trade> trades = Trades.trades(Integer.parseInt(args[1]));
        List<LaunchStats> launches = new ArrayList<>();
        Object[] results = new Object[2];
        try (Device device = Device.open(args[0])) {
            Device heard = device.withListener(launches::add);
            double call = Timing.millis(() -> results[0] = Trades.quotes(heard, trades));
            double stream = Timing.millis(() ->
                    results[1] = trades.parallelStream().map(Trades::quote).toList());
            Timing.requireEqual(results[1], results[0]);
            System.out.println(Timing.of(call, new Launches(launches), stream).encode());
        }
    }
}
