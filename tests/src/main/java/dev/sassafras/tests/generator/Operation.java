package dev.sassafras.tests.generator;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * An expression that never throws, and has one right value. In its text {@code $I}, {@code $L}, {@code $F} and {@code $D}
 * stand for operands of the four sorts of number.
 */
record Operation(Sort result, String text) {
    private static final Pattern OPERAND = Pattern.compile("\\$[ILFD]");

    /** Reads one from each line. */
    static List<Operation> list(Sort result, String lines) {
        return lines.lines()
                .map(line -> new Operation(result, "(" + line + ")"))
                .toList();
    }

    List<Sort> operands() {
        return OPERAND.matcher(text)
                .results()
                .map(operand -> Sort.NUMBERS.get("ILFD".indexOf(operand.group().charAt(1))))
                .toList();
    }

    /** Asks for the operands in their order. */
    Code of(Function<Sort, Code> operand) {
        return Code.of(
                result,
                OPERAND.matcher(text).replaceAll("#"),
                operands().stream().map(operand).toArray(Code[]::new));
    }
}
