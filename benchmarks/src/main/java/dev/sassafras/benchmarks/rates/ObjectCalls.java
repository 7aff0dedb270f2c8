package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.benchmarks.rates.calls.Captures;
import dev.sassafras.benchmarks.rates.calls.FirstCall;
import dev.sassafras.benchmarks.rates.calls.ItemShapes;
import dev.sassafras.benchmarks.rates.calls.Timing;
import dev.sassafras.benchmarks.rates.calls.Trades;
import dev.sassafras.benchmarks.rates.calls.Updates;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Whole calls that do a few operations for each object, beside the parallel stream that they replace. */
final class ObjectCalls implements Rate {
    private static final int FEW = 4_000;
    private static final int MANY = 4_000_000;

    private interface Call {
        Timing time(Device device, int n) throws Exception;
    }

    private record Row(String name, Call call) {}

    private static final List<Row> ROWS = List.of(
            new Row("records", Trades::toRecords),
            new Row("boxes", Trades::toBoxes),
            new Row("strings", Trades::toStrings),
            new Row("update", Updates::inPlace),
            new Row("kept", Updates::kept),
            new Row("first", FirstCall::inNewJvm),
            new Row("nested", ItemShapes::nested),
            new Row("mixed", ItemShapes::mixed),
            new Row("shared", ItemShapes::shared),
            new Row("enums", ItemShapes::enums),
            new Row("linkedItems", Trades::inLinkedList),
            new Row("linkedList", Captures::linkedList),
            new Row("hashMap", Captures::hashMap),
            new Row("tree", Captures::tree),
            new Row("chain", Captures::chain));

    @Override
    public String measure(Device device, boolean small) throws Exception {
        return measure(device, small, List.of());
    }

    /** Each word is the name of a row, or a number of objects. */
    @Override
    public String measure(Device device, boolean small, List<String> only) throws Exception {
        List<Integer> sizes = new ArrayList<>();
        List<Row> rows = new ArrayList<>();
        for (String word : only) {
            if (word.matches("\\d+")) {
                sizes.add(Integer.valueOf(word));
            } else {
                rows.add(named(word));
            }
        }
        List<String> lines = new ArrayList<>(List.of("medians in ms"));
        for (int n : !sizes.isEmpty() ? sizes : small ? List.of(FEW) : List.of(FEW, MANY)) {
            for (Row row : rows.isEmpty() ? ROWS : rows) {
                // The last row's garbage is not this one's cost.
                System.gc();
                Timing timing = row.call().time(device, n);
                lines.add(String.format(Locale.ROOT, "%,9d %-11s %s", n, row.name(), timing.describe()));
            }
        }
        return String.join("\n    ", lines);
    }

    private static Row named(String name) {
        return ROWS.stream()
                .filter(row -> row.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The rows are " + ROWS.stream().map(Row::name).toList()));
    }
}
