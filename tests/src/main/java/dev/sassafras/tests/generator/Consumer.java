package dev.sassafras.tests.generator;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A use of a number, up to the store of its result: the number is the operation's first operand. An index is one into
 * {@code table}, an array of 256 ints.
 *
 * @param stored the type that the result is cast to and stored as
 */
record Consumer(String stored, Operation operation) {
    /** Each line is a stored type and an operation. {@code $N} is the sort that is consumed. */
    private static final String OF_ANY_NUMBER = """
            byte $N
            short $N
            char $N
            int $N
            long $N
            float $N
            double $N
            int (byte) $N
            long (short) $N
            int (char) $N
            byte $N < $N ? 1 : 0
            byte $N == $N ? 1 : 0
            short $N >= 0 ? 3 : -5
            double -$N
            double Math.abs($N)
            int table[(int) $N & 255]
            """;

    private static final String OF_INTEGERS = """
            byte $N >>> 8
            short $N >> 16
            int $N >>> 32
            float (short) $N
            double (int) $N
            byte Long.compareUnsigned($N, $N)
            byte (byte) $N < (short) $I ? 1 : 0
            long $N << $I
            long $N >> $I
            long $N >>> $I
            long Long.MIN_VALUE >>> $N
            int Math.max(Math.min($N, $I), -7)
            int table[(byte) $N + 128]
            int table[Math.floorMod($N, 251)]
            """;

    private static final String OF_REALS = """
            byte $N > $N ? 0 : 1
            float Math.floor($N)
            double 1 / $N
            int 0x12345 << (int) $N
            short Float.floatToIntBits((float) $N)
            """;

    static final List<Consumer> ALL = Sort.NUMBERS.stream()
            .flatMap(sort -> read(sort, OF_ANY_NUMBER + (sort.isIntegral() ? OF_INTEGERS : OF_REALS)))
            .toList();

    private static Stream<Consumer> read(Sort consumed, String lines) {
        return lines.replace("$N", "$" + consumed.name().charAt(0))
                .lines()
                .map(line -> line.split(" ", 2))
                .map(words ->
                        new Consumer(words[0], new Operation(Sort.FIXED, "(" + words[0] + ") (" + words[1] + ")")));
    }

    Sort consumed() {
        return operation.operands().get(0);
    }

    Code of(Code number, Function<Sort, Code> otherOperand) {
        var first = List.of(number).iterator();
        return operation.of(sort -> first.hasNext() ? first.next() : otherOperand.apply(sort));
    }
}
