package dev.sassafras.tests.generator;

import static dev.sassafras.tests.generator.Code.statement;

import java.util.ArrayList;
import java.util.List;

/**
 * Makes numeric kernels over ranges that are wide enough for tiles: stencils, products, gathers, updates in place and
 * simple recursions. An index writes only its own elements and its own body, and no index reads another's.
 */
final class ArrayPrograms {
    private static final String PROGRAM = """
            import dev.sassafras.Atomics;
            import dev.sassafras.tests.*;
            import dev.sassafras.tests.generator.Inputs;

            public final class PROGRAM implements Scenario {
            static final class Body {
            STORED place;
            NUMBER speed = 1;
            }
            static final STORED[] WEIGHTS = {1, -2, 0, 5};
            static final int[][] STEPS = {{0, 1}, {2, 7}};
            static NUMBER descend(Body log, STORED[] a, int k, NUMBER s) {
            if (k <= 0) return s;
            log.speed += s;
            #}
            public Object run(Launcher on) {
            Inputs inputs = new Inputs(%d);
            int w = Integer.valueOf(%d), h = Integer.valueOf(%d), n = w * h;
            int trips = Integer.valueOf(%s), offset = Integer.valueOf(%s), many = Integer.valueOf(%s);
            STORED[] a = inputs.fill(new STORED[8 * n + 8 * w + 300EXTRA]), e = new STORED[0EXTRA];
            STORED[] b = %s;
            STORED[] c = inputs.fill(new STORED[2 * n + offset - %d]), d = new STORED[n];
            STORED[][] rows = new STORED[h + 8][];
            java.util.Arrays.setAll(rows, row -> inputs.fill(new STORED[w + (row == %d ? -1 : 8)]));
            STORED[][][] cube = new STORED[3][h + 8][];
            for (STORED[][] plane : cube) java.util.Arrays.setAll(plane, row -> inputs.fill(new STORED[rows[row].length]));
            int[] picks = java.util.stream.IntStream.range(0, n + 8).map(k -> k == %d ? -9 : Math.floorMod(inputs.next(), n)).toArray();
            Body[] bodies = new Body[n];
            java.util.Arrays.setAll(bodies, k -> k == %d ? null : new Body());
            byte[] p = inputs.fill(new byte[4 * n + 2000]), q = inputs.fill(new byte[2000]);
            int[] bins = inputs.fill(new int[%s]);
            long[] totals = inputs.fill(new long[7]);
            WEIGHTS[3] = %s;
            return on.outcome(() -> %s
            NUMBER s = 0, t = 1;
            Body log = new Body();
            #}), c, d, e, bodies, bins, totals);
            }
            }
            """;

    /** Programs take these in turn, so that a short run of seeds reaches the transformations that chance seldom does. */
    private enum Theme {
        PRODUCT,
        TRANSPOSE,
        WINDOW,
        DECISION,
        RECURSION,
        MATRICES,
        TENSORS,
        ROWS,
        BINS,
        BYTES,
        SHORT_ARRAY,
        TABLE,
        BORDERS,
        SPLIT_LINE,
        NONE
    }

    private static final int UNTHEMED_IN_A_TURN = 2;

    private final Choices choices;
    private final Theme theme;
    private final boolean isPlane;
    /** Whether neighbours along y are neighbours in memory. */
    private final boolean isTransposed;

    private final boolean isReckless;
    private final String stored;
    private final Sort sort;
    private final String own;
    /** The counters of the loops around, each from 0 to 7. */
    private final List<String> counters = new ArrayList<>();

    /** The number is the program's place among those of this kind. */
    ArrayPrograms(Choices choices, long number) {
        int themes = Theme.NONE.ordinal();
        this.choices = choices;
        theme = Theme.values()[Math.min(Math.floorMod(number, themes + UNTHEMED_IN_A_TURN), themes)];
        isPlane = theme == Theme.TRANSPOSE
                || theme == Theme.BORDERS
                || theme != Theme.ROWS && theme != Theme.SPLIT_LINE && choices.percent(60);
        isTransposed = theme == Theme.TRANSPOSE || isPlane && choices.percent(15);
        isReckless = choices.percent(25);
        stored = choices.word(
                theme == Theme.TENSORS
                        ? "double byte"
                        : "float float float double int int long" + (theme == Theme.PRODUCT ? "" : " short byte"));
        sort = switch (stored) {
            case "float" -> Sort.FLOAT;
            case "double" -> Sort.DOUBLE;
            case "long" -> Sort.LONG;
            default -> Sort.INT;
        };
        own = choices.oneOf(List.of("i", "i", "i + offset", "2 * i", isPlane ? "x * h + y" : "n - 1 - i"));
    }

    Code program() {
        int width = choices.oneOf(List.of(37, 128, 132, 161, 256, 301));
        boolean isMatrix = theme == Theme.MATRICES || theme == Theme.TENSORS;
        int height = isMatrix
                ? choices.oneOf(List.of(33, 70, 132, 132))
                : isPlane || theme == Theme.SPLIT_LINE ? choices.oneOf(List.of(3, 8, 13, 20, 132)) : 1;
        int flaw = isReckless ? choices.between(0, 4) : -1;
        boolean isAliased = choices.percent(25);
        String text = PROGRAM.formatted(
                        choices.between(0, 9999),
                        width,
                        height,
                        choices.word("0 1 4 5 8 8"),
                        choices.word("0 0 1 4"),
                        choices.word(
                                theme == Theme.ROWS ? "50 100 257 800" : isMatrix ? "32 70 100 144" : "31 32 70 100"),
                        isAliased ? "a" : "inputs.fill(new STORED[" + (flaw == 0 ? "n + 2" : "a.length") + "])",
                        flaw == 1 ? width * height + 3 : 0,
                        flaw == 2 ? height / 2 : -1,
                        flaw == 4 ? width * height / 3 : -1,
                        flaw == 3 ? width * height / 2 : -1,
                        choices.word("256 256 300 9000"),
                        choices.word("5 5 5 6"),
                        isPlane
                                ? "on.forEach(w, h, (x, y) -> {\nint i = "
                                        + (isTransposed ? "x * h + y;" : "y * w + x;")
                                : "on.forEach(n, i -> {\nint " + coordinates(isMatrix))
                .replace("EXTRA", theme == Theme.ROWS ? " + n * many" : "");
        Code work = choices.percent(80) ? themed() : Code.of(Sort.FIXED, "##", themed(), statements(1));
        Code body = Code.of(Sort.FIXED, "##", work, ending());
        return Code.of(Sort.FIXED, new Layout(true, flaw != 2).comment() + typed(text), recursion(), body);
    }

    /** Of a line. */
    private String coordinates(boolean isMatrix) {
        if (theme == Theme.SPLIT_LINE) {
            return choices.oneOf(List.of(
                    "x = i % w, y = i / w;",
                    "y = i / w, x = i - y * w;",
                    "x = i % w, y = i / w % h + i / (w * h);",
                    "x = i % w, y = i / w % 3 + i / (3 * w) * 3;",
                    "x = i % (w - offset), y = i / (w - offset) % h;",
                    "x = i & 31, y = (i >> 5) % h;"));
        }
        return isMatrix ? "x = i % w, y = i / w;" : "x = i, y = 0;";
    }

    private Code themed() {
        return switch (theme) {
            case PRODUCT -> product(true);
            case TRANSPOSE -> choices.percent(50) ? interior() : statement("s += a[i] * #;", value(0));
            case WINDOW -> window();
            case DECISION -> decision();
            case RECURSION -> statement("s = #;", descent());
            case BINS -> bins();
            case BYTES -> byteDot();
            case SHORT_ARRAY -> shortArray();
            case TABLE -> table();
            case BORDERS, SPLIT_LINE -> Code.of(Sort.FIXED, "##", borders(), torus());
            case MATRICES -> matrices();
            case TENSORS ->
                overTriangle(stored.equals("byte") ? "s += ROW * COLUMN;" : "s = Math.fma(ROW, COLUMN, s);");
            case ROWS ->
                Code.of(Sort.FIXED, "###", alongRow(), alongRow(), choices.percent(50) ? decision() : alongRow());
            case NONE -> statements(choices.between(1, 3));
        };
    }

    private String typed(String text) {
        return text.replace("STORED", stored).replace("NUMBER", sort.javaType);
    }

    private Code recursion() {
        List<String> ways = List.of(
                "descend(log, a, k - 1, s + a[k])",
                "a[k] - descend(log, a, k - 1, s)",
                "descend(log, a, k - 2, s - k) * a[k + 1] + s",
                "descend(log, a, k - 1, s) + 1");
        String chosen = choices.percent(50)
                ? choices.oneOf(ways)
                : "a[k] > 3 ? " + choices.oneOf(ways) + " : " + choices.oneOf(ways);
        return Code.of(Sort.FIXED, "return " + chosen + ";\n");
    }

    private Code ending() {
        Code store = statement(typed("c[" + own + "] " + choices.word("= = = +=") + " (STORED) (s + #);"), value(1));
        Code second = statement(typed("d[i] = (STORED) (t + log.speed);"));
        return choices.menu()
                .add(5, () -> store)
                .add(3, () -> Code.sequence(List.of(store, second)))
                .add(1, () -> statement("if (#) {\n#}", condition(), store))
                .pick();
    }

    private Code statements(int count) {
        List<Code> statements = new ArrayList<>();
        while (statements.size() < count) {
            statements.add(choices.menu()
                    .add(6, () -> statement(choices.word("s s t") + " " + choices.word("+= += -= =") + " #;", value(2)))
                    .add(2, () -> statement("if (#) {\ns = #;\nt += 1;\n}", condition(), value(1)))
                    .add(2, this::decision)
                    .add(2, this::interior)
                    .add(2, this::gather)
                    .add(4, () -> product(false))
                    .addIf(counters.size() < 2, counters.isEmpty() ? 12 : 3, this::loop)
                    .addIf(!counters.isEmpty(), 2, () -> statement("c[" + own + "] += #;", value(1)))
                    .addIf(
                            !counters.isEmpty(),
                            2,
                            () -> statement("bodies[i]." + choices.word("place speed") + " += #;", value(1)))
                    .addIf(
                            !counters.isEmpty(),
                            1,
                            () -> statement("if (#) " + choices.word("break continue") + ";", condition()))
                    .addIf(!counters.isEmpty(), 1, () -> statement("if (#) d[i] -= #;", condition(), value(0)))
                    .pick());
        }
        return Code.of(Sort.FIXED, "#".repeat(count), statements.toArray(Code[]::new));
    }

    /** A branch on the data whose sides only compute. */
    private Code decision() {
        String sides = "s*2+t s-x t*t Math.max(s,t) -t";
        String otherwise = choices.percent(50) ? "" : " else {\nt = " + choices.word(sides) + ";\n}";
        return statement("t = #;\nif (#) {\ns = " + choices.word(sides) + ";\n}" + otherwise, value(1), condition());
    }

    private Code interior() {
        String across = isTransposed ? "h" : "w";
        String inside = "x > 0 && x < w - 1" + (isPlane ? " && y > 0 && y < h - 1" : "");
        String neighbours = "a[i - 1] + a[i + 1]" + (isPlane ? " + a[i - " + across + "] + b[i + " + across + "]" : "");
        return statement("if (" + inside + ") s += " + neighbours + " - #;", value(1));
    }

    /** A window that hangs over the edges. */
    private Code borders() {
        String text = """
                for (int layer = 0; layer < LAYERS; layer++)
                for (int row = y - RADIUS; row <= y + RADIUS; row++)
                for (int column = x - 1; column < x + 2; column++)
                if (%s) s += a[(layer * h + row) * w + column] * %s;""".formatted(
                        isReckless && choices.percent(50)
                                ? "row < h && column >= 0"
                                : choices.oneOf(List.of(
                                        "row >= 0 && row < h && column >= 0 && column < w",
                                        "column > 0 && column <= w && row >= 0",
                                        "!(column < 0 || row < 0 || row >= h)")),
                        choices.word("2 b[layer] b[column-x+1] b[column]"));
        return statement(
                text.replace("LAYERS", choices.word("1 1 trips")).replace("RADIUS", choices.word("1 1 1 1 2 offset")));
    }

    private Code torus() {
        String neighbour =
                choices.word("(y+h-1)%h*w+(x+1)%w (y+1)%h*w+(x-2+w)%w y*w+(x+w)%w") + (isReckless ? "+(x-1)%w" : "");
        return statement("t += a[" + neighbour + "];");
    }

    private Code gather() {
        String loop = "for (int @ = picks[i] & 1; @ < trips; @++) s += # * a[picks[i + @]];";
        String k = choices.name('k');
        return statement(loop.replace("@", k), value(0)).declaring(k);
    }

    /** A long loop in which all threads of a warp may read the same elements. In a plain one they do. */
    private Code product(boolean isPlain) {
        String alike = "a[@] a[@+1] a[y*w+@] b[y*w+@] b[2*@+y+offset] a[many-@]"
                + (isPlain ? "" : " rows[y][@&31] a[@*@&255] a[offset+(@&3)] b[x+@%5]");
        String term = choices.word(alike) + " * " + choices.word("b[i+@] b[x+@] a[i] x x t")
                + (isPlain || choices.percent(70) ? " - " + choices.word(alike) : "");
        String first = choices.word(isPlain ? "0 0 1" : "0 0 0 0 1 1 y x&1");
        String header = "for (int @ = " + first + "; @ < many; @" + (isPlain ? "++" : choices.word("++ ++ +=2"));
        String k = choices.name('k');
        return statement((header + ") s += " + term + ";").replace("@", k)).declaring(k);
    }

    /** Each array has one kind of update, so their order does not matter. */
    private Code bins() {
        String kinds = "add add add min max and or xor";
        String update =
                "Atomics." + choices.word(kinds) + "(bins, " + choices.word("p[i]&255 p[i]&255 picks[i]&7 x&31 y 3")
                        + ", " + choices.word("1 1 i picks[i] p[2*i]") + ");";
        String total = "Atomics." + choices.word(kinds) + "(totals, " + choices.word("0 i%7") + ", (long) #);";
        return choices.menu()
                .add(4, () -> statement(update))
                .add(2, () -> statement(update + "\n" + total, value(1)))
                .add(2, () -> statement("if (#) " + update, condition()))
                .add(1, () -> statement("for (int trip = 0; trip < trips; trip++) " + update))
                .pick();
    }

    private Code byteDot() {
        String left = "p[" + choices.word("4*i (i&-16) 16*y i x+offset") + " + @]";
        String right = choices.word("q[@] q[@] q[16*y+@] q[@+offset] p[4*x+@]");
        String term = maybeUnsigned(left) + (choices.percent(85) ? " * " + maybeUnsigned(right) : "");
        String loop = "for (int @ = " + choices.word("0 0 0 4 1") + "; @ < " + choices.word("many many 32") + "; @++)";
        String k = choices.name('k');
        return statement(("{\nint dot = y;\n" + loop + " dot += " + term + ";\ns += dot;\n}").replace("@", k));
    }

    private String maybeUnsigned(String element) {
        return choices.percent(30) ? "(" + element + " & 255)" : element;
    }

    private Code table() {
        String term = choices.word("WEIGHTS[@]*a[i+@] WEIGHTS[3-@]*b[i+STEPS[@/2][@&1]] STEPS[1][@&x&1]*WEIGHTS[@]");
        String k = choices.name('k');
        String loop = "for (int @ = 0; @ < " + (isReckless ? choices.word("4 5") : "4") + "; @++) s += " + term + ";";
        return statement(loop.replace("@", k)).declaring(k);
    }

    private Code shortArray() {
        String text = """
                {
                STORED[] own = new STORED[LENGTH];
                for (int at = 0; at < LENGTH; at++) own[at] = (STORED) (a[i + at] + #);
                for (int at = 1; at <= LAST; at++) s += own[at - 1] * own[%s];
                }""".formatted(choices.word("at at trips&1"));
        int length = choices.percent(80) ? choices.between(2, 8) : 20;
        int last = isReckless ? length : length - 1;
        return statement(typed(text).replace("LENGTH", "" + length).replace("LAST", "" + last), value(0));
    }

    /** A loop whose operands are each the same along a row or a column of indices. */
    private Code matrices() {
        Code loop = overTriangle(choices.oneOf(List.of(
                "s += ROW * COLUMN;",
                "s += (ROW - trips) * (COLUMN + x) + ROW * COLUMN;",
                "s = Math.min(s, ROW + COLUMN);",
                "{\ns = s * a[@] + ROW * COLUMN;\nt -= COLUMN;\n}",
                "if (ROW + COLUMN > s) t = @;")));
        Code start = statement("s = #;", value(0));
        return choices.percent(25)
                ? statement("#if (x <= y) {\n#}", start, loop)
                : Code.of(Sort.FIXED, "##", start, loop);
    }

    private Code overTriangle(String trip) {
        String first = choices.word("0 0 0 0 1 y/4 x/3"),
                limit = choices.word("many many many Math.min(many,y+20) many-x/8");
        String header = choices.percent(80)
                ? "int @ = " + first + "; @ < " + limit + "; @++"
                : "int @ = " + limit + " - 1; @ >= " + first + "; @--";
        while (trip.contains("ROW") || trip.contains("COLUMN")) {
            trip = trip.replaceFirst("ROW", choices.word("a[y*many+@] a[y*many+@+offset] b[@*h+y] a[y+2*@]"))
                    .replaceFirst("COLUMN", choices.word("b[@*w+x] b[x*many+@] a[x*many+many-@] b[x+@]"));
        }
        String k = choices.name('k');
        return statement(("for (" + header + ") " + trip).replace("@", k)).declaring(k);
    }

    /** A loop along an index's own row or column. */
    private Code alongRow() {
        String at = "[" + choices.word("i*many+@ i*many+@ @*n+i") + "]";
        String trip = choices.oneOf(List.of(
                "s += a" + at + " * b[@];",
                "{\nNUMBER u = t;\nfor (int j = 0; j < trips; j++) u += a[i+j] * b[@+j];\ns -= u;\n}"
                        .replace("NUMBER", sort.javaType),
                "s = s * t - b" + at + ";",
                "t = Math.max(t, a" + at + " + @);",
                "{\ne[i*many+@] += a" + at + " - t;\ns += e[i*many+@];\n}",
                "if (a" + at + " > b[@]) e[i*many+@] *= t;"));
        String header = choices.oneOf(List.of(
                "int @ = 0; @ < many; @++",
                "int @ = 0; @ < many; @++",
                "int @ = i % 40; @ < many; @ += 2",
                "int @ = many - 1; @ >= x / 16; @--"));
        String k = choices.name('k');
        return statement(("for (" + header + ") " + trip).replace("@", k)).declaring(k);
    }

    /** A short loop over elements that neighbouring indices share. */
    private Code window() {
        String term = choices.word("a[i+@] a[i+@*w] b[8*i+@]") + " * " + choices.word("b[@] b[i+@] (@+1)");
        String k = choices.name('k');
        String loop = "for (int @ = 0; @ < " + choices.between(2, 7) + "; @++) s += " + term + ";";
        return statement(loop.replace("@", k)).declaring(k);
    }

    private Code loop() {
        String k = choices.name('k');
        String bound = choices.oneOf(List.of("3", "4", "8", "trips", "trips", "trips", "(picks[i] & 7)", "(y & 7)"));
        counters.add(k);
        Code body = statements(choices.between(1, 2));
        counters.remove(k);
        // Under FIXED, a break cannot leave its loop.
        String header = "for (int @ = 0; @ < " + bound + "; @" + choices.word("++ ++ ++ +=2") + ") {\n#}";
        return statement(header.replace("@", k), body).declaring(k);
    }

    private Code condition() {
        return choices.menu()
                .add(3, () -> Code.of(Sort.BOOLEAN, "# " + choices.word("< > <= !=") + " #", value(1), value(0)))
                .add(
                        2,
                        () -> Code.of(
                                Sort.BOOLEAN,
                                choices.oneOf(List.of("x != @", "x + @ < w", "y >= @", "i % 3 == 0", "@ < trips"))
                                        .replace("@", counter())))
                .pick();
    }

    private String counter() {
        return counters.isEmpty() || choices.percent(15) ? choices.word("0 1 2 3") : choices.oneOf(counters);
    }

    private Code value(int depth) {
        boolean isReal = !sort.isIntegral();
        return choices.menu()
                .add(6, () -> Code.of(sort, typed("(NUMBER) " + element())))
                .add(2, () -> Code.of(sort, typed("(NUMBER) " + choices.word("s t x y 2 3 trips " + counter()))))
                .addIf(
                        depth > 0,
                        12,
                        () -> Code.of(
                                sort, "(# " + choices.word("+ - * *") + " #)", value(depth - 1), value(depth - 1)))
                .addIf(
                        depth > 0,
                        1,
                        () -> Code.of(
                                sort, "Math." + choices.word("min max") + "(#, #)", value(depth - 1), value(depth - 1)))
                .addIf(depth > 1, 2, () -> Code.of(sort, "(# ? # : #)", condition(), value(0), value(depth - 1)))
                .addIf(
                        depth > 0 && (isReal || isReckless),
                        1,
                        () -> Code.of(sort, "(# / #)", value(depth - 1), value(0)))
                .addIf(
                        depth > 0 && isReal,
                        3,
                        () -> Code.of(
                                sort,
                                typed("(" + choices.word("1/ 1*") + "(NUMBER) Math.sqrt(" + choices.word("Math.abs +")
                                        + "(#)))"),
                                value(depth - 1)))
                .addIf(depth > 0, 1, () -> bitCast(depth - 1))
                .addIf(depth > 1, 1, this::descent)
                .pick();
    }

    private Code bitCast(int depth) {
        return choices.oneOf(Producers.bitCasts(sort))
                .of(operand -> Code.of(operand, "((" + operand.javaType + ") #)", value(depth)));
    }

    private Code descent() {
        return Code.of(sort, "descend(log, a, " + choices.word("trips x picks[i]&255") + ", #)", value(0));
    }

    private String element() {
        List<String> indices = new ArrayList<>(List.of(
                "i",
                "i",
                "i + @",
                "i + @ * w + $",
                "y * w + @",
                "@ * w + x",
                "@",
                "x * h + y",
                "8 * i + @",
                "picks[i] + @",
                "picks[i + @]",
                "picks[i + @]",
                "i + offset",
                "i + " + choices.oneOf(Wraps.BELOW_EIGHT),
                "y * w + (x + @) % w",
                "offset + (i + @ & 31)",
                "Math.min(Math.max(y + @ - 2, 0), h - 1) * w + Math.min(Math.max(x + $ - 2, 0), w - 1)"));
        if (isReckless) {
            indices.addAll(List.of("i - @", "(x + @) * 0x40000000 + i"));
        }
        String flat = choices.word("a b") + "[" + choices.oneOf(indices) + "]";
        String element = choices.percent(85)
                ? flat
                : choices.word("rows[y][@] rows[@][x] rows[y+@][x+$] cube[@%3][y+$][x+@] bodies[i].speed");
        return element.replace("@", counter()).replace("$", counter());
    }
}
