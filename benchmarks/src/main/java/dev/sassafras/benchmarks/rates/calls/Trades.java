package dev.sassafras.benchmarks.rates.calls;

import dev.sassafras.Device;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Maps a list of flat records. */
public final class Trades {
    record Trade(int id, double spot, double strike, String desk) {}

    record Quote(int id, double price, double delta) {}

    private Trades() {}

    public static Timing toRecords(Device device, int n) {
        List<Trade> trades = trades(n);
        return besideStream(device, on -> quotes(on, trades), trades, Trades::quote);
    }

    public static Timing toBoxes(Device device, int n) {
        List<Trade> trades = trades(n);
        return besideStream(device, on -> on.map(trades, Trades::value), trades, Trades::value);
    }

    public static Timing toStrings(Device device, int n) {
        List<Trade> trades = trades(n);
        return besideStream(device, on -> on.map(trades, Trades::label), trades, Trades::label);
    }

    public static Timing inLinkedList(Device device, int n) {
        List<Trade> trades = new LinkedList<>(trades(n));
        return besideStream(device, on -> quotes(on, trades), trades, Trades::quote);
    }

    static <T> Timing besideStream(Device device, Function<Device, ?> map, List<T> items, Function<T, ?> function) {
        return Timing.ofEqual(
                device, map, () -> items.parallelStream().map(function).toList());
    }

    static <T> List<T> listOf(int n, IntFunction<T> item) {
        List<T> items = new ArrayList<>(n);
        for (int i = 0; i < n; i++) {
            items.add(item.apply(i));
        }
        return items;
    }

    static List<Trade> trades(int n) {
        return listOf(n, i -> new Trade(i, 50 + i % 101, 60 + i % 83, "desk" + i % 1000));
    }

    static List<Quote> quotes(Device device, List<Trade> trades) {
        return device.map(trades, Trades::quote);
    }

    static Quote quote(Trade trade) {
        return new Quote(trade.id, Math.max(trade.spot - trade.strike, 0), trade.spot / trade.strike);
    }

    private static Double value(Trade trade) {
        return trade.spot * trade.strike;
    }

    private static String label(Trade trade) {
        return trade.desk + ":" + trade.id;
    }
}
