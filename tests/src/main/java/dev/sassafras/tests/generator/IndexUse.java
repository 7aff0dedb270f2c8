package dev.sassafras.tests.generator;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a program of the sweep does with a wrapped index, in loops that are long and simple enough for vectors. */
enum IndexUse {
    GATHER("1", "for (int k = 0; k < trips; k++) ARRAYOut[k] = ARRAY[base + INDEX];"),
    SCATTER("1", "for (int k = 0; k < trips; k++) ARRAYOut[base + INDEX] = ARRAY[k];"),
    UPDATE("1", "for (int k = 0; k < trips; k++) ARRAYOut[base + INDEX] += ARRAY[k];"),
    SUM("3", "for (int k = i; k < trips; k++) sums[i] += (long) ARRAY[base + INDEX];"),
    /** The loop is the device's own. */
    ACROSS_INDICES("trips", "{ int k = i; ARRAYOut[k] = ARRAY[base + INDEX]; }");

    private static final String PROGRAM = """
            import dev.sassafras.tests.*;
            import dev.sassafras.tests.generator.Inputs;

            public final class PROGRAM implements Scenario {
            public Object run(Launcher on) {
            Inputs inputs = new Inputs(1);
            final int trips = %s, base = Integer.valueOf(%d), mask = Integer.valueOf(7), period = Integer.valueOf(12);
            byte[] bytes = inputs.fill(new byte[1000]), bytesOut = new byte[1000];
            int[] ints = inputs.fill(new int[1000]), intsOut = new int[1000];
            double[] doubles = inputs.fill(new double[1000]), doublesOut = new double[1000];
            long[] sums = new long[3];
            on.forEach(%s, i -> {
            %s
            });
            return new Object[] {bytesOut, intsOut, doublesOut, sums};
            }
            }
            """;

    private final String indices;
    private final String statement;

    IndexUse(String indices, String statement) {
        this.indices = indices;
        this.statement = statement;
    }

    /** A loop of unknown length is cut into strips, so a constant one takes other paths through the compiler. */
    String text(String wrap, boolean hasConstantLength) {
        String statements = Stream.of("bytes", "ints", "doubles")
                .map(array -> statement.replace("ARRAY", array).replace("INDEX", wrap.replace("@", "k")))
                .collect(Collectors.joining("\n"));
        return new Layout(true, false).comment()
                + PROGRAM.formatted(
                        hasConstantLength ? "300" : "Integer.valueOf(601)", Wraps.LOWEST + 1, indices, statements);
    }
}
