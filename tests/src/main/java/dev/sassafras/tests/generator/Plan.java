package dev.sassafras.tests.generator;

import java.util.ArrayList;
import java.util.List;

/**
 * What one program is made of. Each leaves some features out, so that it stays small and so that the compiler's paths
 * for simple kernels are taken too.
 *
 * @param reckless whether code that may throw is common outside {@code try}, and whether some inputs are short or null
 * @param interleaved whether a thread's elements of a flat array are a range apart rather than next to each other
 */
record Plan(
        int width,
        int height,
        boolean reals,
        boolean rows,
        boolean objects,
        boolean dispatch,
        boolean handlers,
        boolean reckless,
        boolean interleaved,
        String elementType) {
    /** Each thread owns this many elements of a flat array, and other arrays usually have no fewer. */
    static final int SHARE = 8;

    static Plan choose(Choices choices) {
        boolean single = choices.percent(20);
        boolean plane = !single && choices.percent(35);
        boolean reals = choices.percent(50);
        return new Plan(
                single ? 1 : choices.oneOf(List.of(2, 7, 33, 70)),
                plane ? choices.between(2, 11) : 1,
                reals,
                choices.percent(60),
                choices.percent(50),
                choices.percent(35),
                choices.percent(50),
                choices.percent(30),
                choices.percent(40),
                choices.word("int int long byte short char" + (reals ? " float float double double" : "")));
    }

    /** A lone thread has no races to fear: it may write statics, and any element of any array. */
    boolean isSingle() {
        return width == 1;
    }

    Sort elementSort() {
        return switch (elementType) {
            case "long" -> Sort.LONG;
            case "float" -> Sort.FLOAT;
            case "double" -> Sort.DOUBLE;
            default -> Sort.INT;
        };
    }

    List<Sort> numbers() {
        return reals
                ? List.of(Sort.INT, Sort.INT, Sort.LONG, Sort.FLOAT, Sort.DOUBLE)
                : List.of(Sort.INT, Sort.INT, Sort.LONG);
    }

    /** The sorts that variables may have, the common ones twice. */
    List<Sort> sorts() {
        List<Sort> sorts = new ArrayList<>(numbers());
        sorts.add(Sort.BOOLEAN);
        if (rows) {
            sorts.add(Sort.ARRAY);
        }
        if (objects) {
            sorts.addAll(List.of(Sort.CELL, Sort.PAIR, Sort.PAIR));
        }
        if (dispatch) {
            sorts.addAll(List.of(Sort.SHAPE, Sort.OPERATION));
        }
        return sorts;
    }
}
