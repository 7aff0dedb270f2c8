package dev.sassafras.tests.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Every producer into every consumer, in each kind of memory, on all pairs of {@link Edges}; and every wrapped index in
 * each of its uses. A program has one consumer and one memory, and all the producers of the consumed sort: those that
 * compute it, and those whose bits are cast to it.
 */
final class Sweep {
    private static final String PROGRAM = """
            import dev.sassafras.*;
            import dev.sassafras.tests.*;
            import dev.sassafras.tests.generator.*;

            public final class PROGRAM implements Scenario {
            %spublic Object run(Launcher on) {
            int n = Edges.COUNT * Edges.COUNT;
            int[] ints = Edges.ints(), table = java.util.stream.IntStream.range(1000, 1256).toArray();
            long[] longs = Edges.longs();
            float[] floats = Edges.floats();
            double[] doubles = Edges.doubles();
            STORED[] out = new STORED[PRODUCERS * n];
            %s// Java leaves the bits of a NaN open.
            for (int i = 0; i < n; i++) {
            OPERANDS%s}
            return Edges.byProducer(out, PRODUCERS);
            }
            }
            """;

    private static final String OPERANDS = """
            int first = i % Edges.COUNT, second = i / Edges.COUNT, third = (7 * first + second) % Edges.COUNT;
            int i0 = ints[first], i1 = ints[second], i2 = ints[third];
            long l0 = longs[first], l1 = longs[second], l2 = longs[third];
            float f0 = floats[first], f1 = floats[second], f2 = floats[third];
            double d0 = doubles[first], d1 = doubles[second], d2 = doubles[third];
            """;

    /** The sort whose bits may be read as a sort, and how. */
    private record BitCast(Sort from, String method) {}

    private static final Map<Sort, BitCast> BIT_CASTS = Map.of(
            Sort.INT, new BitCast(Sort.FLOAT, "Float.floatToRawIntBits"),
            Sort.LONG, new BitCast(Sort.DOUBLE, "Double.doubleToRawLongBits"),
            Sort.FLOAT, new BitCast(Sort.INT, "Float.intBitsToFloat"),
            Sort.DOUBLE, new BitCast(Sort.LONG, "Double.longBitsToDouble"));

    private static final List<Supplier<String>> PROGRAMS = list();

    private Sweep() {}

    static int size() {
        return PROGRAMS.size();
    }

    /** The numbers begin at 1. */
    static String text(long number) {
        return PROGRAMS.get((int) number - 1).get();
    }

    private static List<Supplier<String>> list() {
        List<Supplier<String>> programs = new ArrayList<>();
        for (Consumer consumer : Consumer.ALL) {
            for (Memory memory : Memory.values()) {
                if (memory.holds(consumer.stored())) {
                    programs.add(() -> text(consumer, memory));
                }
            }
        }
        for (String wrap : Wraps.ALL) {
            for (IndexUse use : IndexUse.values()) {
                programs.add(() -> use.text(wrap, false));
                programs.add(() -> use.text(wrap, true));
            }
        }
        return programs;
    }

    private static String text(Consumer consumer, Memory memory) {
        Sort sort = consumer.consumed();
        BitCast cast = BIT_CASTS.get(sort);
        List<String> numbers = new ArrayList<>(produced(sort));
        StringBuilder blanks = new StringBuilder();
        for (String number : produced(cast.from())) {
            if (sort.isIntegral()) {
                blanks.append("if (Double.isNaN(%s)) %s = 0;\n".formatted(number, place(Memory.ARRAY, numbers.size())));
            }
            numbers.add(cast.method() + number);
        }

        StringBuilder stores = new StringBuilder("OPERANDS");
        StringBuilder reads = new StringBuilder();
        for (int k = 0; k < numbers.size(); k++) {
            Code result = consumer.of(Code.of(sort, numbers.get(k)), operandsFrom(1));
            stores.append(place(memory, k) + " = " + result.text(Map.of()) + ";\n");
            reads.append(place(Memory.ARRAY, k) + " = " + place(memory, k) + ";\n");
        }
        String launch = memory.launch.replace("STORES", stores).replace("READS", reads);
        String fields =
                IntStream.range(0, numbers.size()).mapToObj(k -> "v" + k).collect(Collectors.joining(", "));
        return new Layout(true, false).comment()
                + PROGRAM.formatted(memory.members, launch, blanks)
                        .replace("OPERANDS", OPERANDS)
                        .replace("FIELDS", fields)
                        .replace("PRODUCERS", String.valueOf(numbers.size()))
                        .replace("STORED", consumer.stored());
    }

    private static List<String> produced(Sort sort) {
        return Producers.arithmetic(sort).stream()
                .map(producer -> producer.of(operandsFrom(0)).text(Map.of()))
                .toList();
    }

    private static Function<Sort, Code> operandsFrom(int first) {
        PrimitiveIterator.OfInt places = IntStream.range(first, 3).iterator();
        return sort -> Code.of(sort, sort.javaType.substring(0, 1) + places.nextInt());
    }

    private static String place(Memory memory, int number) {
        return memory.place.replace("NUMBER", String.valueOf(number));
    }
}
