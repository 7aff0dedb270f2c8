package dev.sassafras.tests.generator;

import static dev.sassafras.tests.generator.Code.statement;

import java.util.List;

/**
 * Makes kernels of one short statement, mostly in one loop: elements at wrapped indices go through a few producers and a
 * consumer. The back ends vectorise, unroll and fuse such code the most, and it compiles the fastest.
 */
final class LoopPrograms {
    private static final String PROGRAM = """
            import dev.sassafras.tests.*;
            import dev.sassafras.tests.generator.Inputs;

            public final class PROGRAM implements Scenario {
            public Object run(Launcher on) {
            Inputs inputs = new Inputs(%d);
            final int n = Integer.valueOf(%d), trips = %s, base = Integer.valueOf(%d);
            int mask = Integer.valueOf(%s), period = Integer.valueOf(%s), offset = Integer.valueOf(%s);
            int[] table = inputs.fill(new int[256]);
            READ[] a = inputs.fill(new READ[%d]);
            STORED[] c = inputs.fill(new STORED[n * trips + 700]);
            return on.outcome(() -> on.forEach(n, i -> {
            #}), (Object) c);
            }
            }
            """;

    private static final int LONGEST = 300;

    private final Choices choices;
    private final Consumer consumer;
    /** Without a loop of its own, a kernel counts with its index. */
    private final boolean hasLoop;

    private final boolean isSingle;

    LoopPrograms(Choices choices) {
        this.choices = choices;
        consumer = choices.oneOf(Consumer.ALL);
        hasLoop = choices.percent(55);
        isSingle = hasLoop && choices.percent(50);
    }

    Code program() {
        int count = choices.oneOf(List.of(17, 20, 33, 64, 70, 131, LONGEST));
        int base = Wraps.LOWEST + choices.between(0, 9);
        String text = PROGRAM.formatted(
                        choices.between(0, 9999),
                        hasLoop ? (isSingle ? 1 : 5) : count,
                        // javac folds a constant into the kernel.
                        (choices.percent(50) ? "%d" : "Integer.valueOf(%d)").formatted(hasLoop ? count : 1),
                        base,
                        choices.word("1 3 7 10 63 255"),
                        choices.word("1 2 3 8 12 128"),
                        choices.word("0 1 3 120 -9 32760 65530 0x7ffffff0"),
                        base + (choices.percent(4) ? choices.between(2, 40) : Math.max(Wraps.HIGHEST, LONGEST)))
                .replace("READ", choices.word("byte short char int int long float float double"))
                .replace("STORED", consumer.stored());
        Code body = hasLoop ? loop() : statement("int k = i, j = k;\nc[k] = #;", result());
        return Code.of(Sort.FIXED, new Layout(true, false).comment() + text, body);
    }

    /** Beside {@code k}, it counts with {@code j}, which wraps. */
    private Code loop() {
        String header = choices.percent(80) ? "int k = 0; k < trips; k++" : "int k = trips - 1; k >= 0; k--";
        String loop = "int j = 0;\nfor (" + header + ") {\nSTORE #;\nj = " + wrap("(j + 1)") + ";\n}";
        String update = choices.word("= = = +=");
        return choices.menu()
                .add(3, () -> statement(loop.replace("STORE", "c[i * trips + k] " + update), result()))
                .add(1, () -> statement(loop.replace("STORE", "c[i] +="), result()))
                .addIf(isSingle, 3, () -> statement(loop.replace("STORE", "c[" + index() + "] " + update), result()))
                .pick();
    }

    private Code result() {
        return consumer.of(value(consumer.consumed(), choices.between(0, 2)), sort -> value(sort, 0));
    }

    private Code value(Sort sort, int depth) {
        if (depth > 0) {
            List<Operation> producers = choices.percent(30) ? Producers.bitCasts(sort) : Producers.arithmetic(sort);
            return choices.oneOf(producers).of(operand -> value(operand, choices.between(0, depth - 1)));
        }
        String number = choices.percent(70) ? "a[" + index() + "]" : choices.word("k j offset period 3");
        return Code.of(sort, "((" + sort.javaType + ") " + number + ")");
    }

    private String index() {
        return "base + "
                + (choices.percent(25)
                        ? choices.word("k k j")
                        : wrap(choices.word("k k k k (k+offset) (k+i) (2*k) (trips-k)")));
    }

    private String wrap(String counter) {
        return choices.oneOf(Wraps.ALL).replace("@", counter);
    }
}
