package dev.sassafras.examples.interpreter;

import java.util.List;
import java.util.Locale;

/** Writes scripts that fill a table, and then go on replacing its entries, so that they make garbage. */
public final class Samples {
    /** With tables of this size, each script has between 1 and 2 MB alive on a device. */
    public static final int ENTRIES = 2000;

    private static final String FRAME = """
            let seed = %d;
            %s
            let table = [];
            while len(table) < %d { push(table, make(seed + len(table))); }
            let total = 0;
            let step = 0;
            while step < len(table) {
                let place = (step * 7 + seed) %% len(table);
                total = (total * 31 + weigh(table[place])) %% 1000000007;
                set(table, place, make(total %% 100000));
                step = step + 1;
            }
            return "total " + total;
            """;

    /** Each makes entries of 500 to 1000 bytes. */
    private static final List<String> KINDS = List.of("""
            let make = fn(n) {
                let words = [];
                while len(words) < 5 { push(words, "entry " + n + " of the table, word " + len(words)); }
                return words;
            };
            let weigh = fn(words) { return len(words[seed % 5]) + (words[0][6] == "1"); };
            """, """
            let grow = fn(depth, n) {
                if depth == 0 { return n; }
                return [grow(depth - 1, n * 2), grow(depth - 1, n + 1)];
            };
            let make = fn(n) { return grow(3, n + 200); };
            let weigh = fn(tree) { return tree[0][1][seed % 2] - tree[1][1][0]; };
            """, """
            let counter = fn(count) { return fn(n) { count = count + n; return count; }; };
            let compose = fn(f, g) { return fn(n) { return g(f(n)); }; };
            let make = fn(n) {
                return compose(compose(counter(n), counter(n * 3)), compose(counter(seed), counter(1)));
            };
            let weigh = fn(f) { return f(2); };
            """, """
            let make = fn(n) {
                let a = n + 200;
                return [[a, a + 1, a + 2, a + 3, a + 4, a + 5], [a * 2, a * 3, a * 4, a * 5, a * 6, a * 7],
                        [a - 1, a - 2, a - 3, a - 4, a - 5, a - 6]];
            };
            let weigh = fn(rows) { return rows[0][seed % 6] * rows[1][2] + rows[2][5]; };
            """);

    /** Consecutive seeds give scripts of this many kinds in turn: strings, trees, closures and matrices. */
    public static final int KIND_COUNT = KINDS.size();

    private Samples() {}

    public static String script(int seed, int entries) {
        return String.format(Locale.ROOT, FRAME, seed, KINDS.get(seed % KIND_COUNT), entries);
    }
}
