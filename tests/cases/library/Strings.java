import dev.sassafras.*;
import java.util.*;

/** Strings read, built, compared and parsed in kernels, in both of the JDK's encodings. */
public class Strings {
    static final String LATIN = "caf\u00e9 \u00ff", WIDE = "\u03a9mega \u20ac", PAIR = "a\ud83d\ude00b";

    record Point(int x, double y, String name) {}

    enum Colour {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "green!";
            }
        }
    }

    static class Label {
        String text = "old";
        final StringBuilder log = new StringBuilder("log");
    }

    static class Silent {
        @Override
        public String toString() {
            return null;
        }
    }

    /** Prints one check, with every character outside printable ASCII as its code. */
    static void show(String label, Object... values) {
        StringBuilder line = new StringBuilder(label).append(": ");
        for (char c : Arrays.deepToString(values).toCharArray()) {
            line.append(c >= ' ' && c <= '~' ? String.valueOf(c) : String.format("<%04x>", (int) c));
        }
        System.out.println(line);
    }

    static int weekday(String name) {
        return switch (name) {
            case "Aa" -> 1;
            case "BB" -> 2;
            case "", "caf\u00e9" -> 3;
            case "\u03a9" -> 4;
            default -> -1;
        };
    }

    static Object parse(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException notInt) {
            try {
                return Long.parseLong(text) + "L";
            } catch (NumberFormatException notLong) {
                return "bad";
            }
        }
    }

    static void reading(Device gpu) {
        List<String> texts = List.of("", "plain", LATIN, WIDE, PAIR, "nul\0inside");
        show("length and code points", gpu.map(texts, s -> s.length() * 100 + s.codePointCount(0, s.length())));
        show("last character", gpu.map(texts, s -> s.isEmpty() ? -1 : (int) s.charAt(s.length() - 1)));
        show("hashCode", gpu.map(texts, s -> new String(s.toCharArray()).hashCode()));
        show("compareTo", gpu.map(texts, s -> s.compareTo("caf\u00e9 z")), gpu.map(texts, s -> WIDE.compareTo(s)));
        show(
                "indexOf",
                gpu.map(texts, s -> new int[] {s.indexOf('\u00ff'), s.indexOf(0x1f600), s.lastIndexOf("in")})
                        .toArray());
        show("out of range", gpu.map(texts, s -> {
            try {
                return s.substring(4, 6) + s.charAt(6);
            } catch (StringIndexOutOfBoundsException e) {
                return "none";
            }
        }));
        show(
                "switch",
                gpu.map(List.of("Aa", "BB", "C#", "", LATIN, WIDE), s -> weekday(s.split(" ")[0].replace("mega", ""))));
    }

    static void building(Device gpu) {
        Object nothing = null;
        show("concatenation", gpu.map(List.of(-7), n -> {
            byte b = (byte) (n * 20);
            char c = (char) ('h' + n);
            return n + 1 + "|" + n + 1 + "|" + b + c + (c + 1) + "|" + (long) n * Integer.MAX_VALUE + (n < 0) + nothing
                    + n / 2f;
        }));
        show("control characters in constants", gpu.map(List.of(5), n -> "\1" + n + "\2" + n + "\0"));
        show("mixed encodings", gpu.map(List.of(LATIN, WIDE, PAIR), s -> '\u00e0' + s + s.charAt(1)));
        List<Object> objects = List.of(new Point(1, -0.5, "p\u00e9"), Colour.RED, Colour.GREEN, new Silent(), 'c', 5L);
        show("objects in a concatenation", gpu.map(objects, o -> "<" + o + ">"));
        show("builder", gpu.map(List.of(3, 12), n -> {
            StringBuilder b = new StringBuilder(1);
            for (int k = 0; k < n; k++) b.append(k).append(',');
            b.insert(2, "\u20ac").deleteCharAt(0).replace(3, 4, "<>").setCharAt(0, '#');
            b.setLength(b.length() - 1);
            return b.append(b, 0, 2).toString();
        }));
        show(
                "reverse keeps pairs",
                gpu.map(
                        List.of(PAIR, "\ude00\ud83d", LATIN),
                        s -> new StringBuilder(s).reverse().toString()));
        show(
                "half a pair",
                gpu.map(List.of(PAIR), s -> s.substring(0, 2)),
                gpu.map(List.of(PAIR), s -> s.codePointAt(2)));
        show(
                "split",
                gpu.map(List.of("a,b,,c,,", ",x", "", ",", "\u03a9,\u00e9"), s -> s.split(","))
                        .toArray());
        show(
                "split with a limit",
                gpu.map(List.of(-1, 2), limit -> "1.2..".split("\\.", limit)).toArray());
        show(
                "trim, repeat and join",
                gpu.map(List.of(" \tab ", WIDE), s -> String.join("/", s.trim().repeat(2), "", s.substring(5))));
    }

    static void numbers(Device gpu) {
        show(
                "int to text",
                gpu.map(List.of(0, -1, 1000, Integer.MIN_VALUE), n -> n.toString() + " " + Integer.toHexString(n)));
        show(
                "long to text",
                gpu.map(List.of(Long.MIN_VALUE, 9_999_999_999L), n -> String.valueOf(n) + " " + Long.toString(n, 36)));
        List<String> inputs = List.of(
                "-2147483648", "2147483648", "+007", "-9223372036854775808", "9223372036854775808", "", "-", "1 ");
        show("parse", gpu.map(inputs, Strings::parse));
        List<Double> doubles = List.of(
                0.1 + 0.2,
                -0.0,
                100.0,
                1e7,
                9_999_999.5,
                0.001,
                1.25e-4,
                1.0 / 3,
                Double.MAX_VALUE,
                Double.NaN,
                Double.NEGATIVE_INFINITY);
        show("double to text", gpu.map(doubles, d -> Double.toString(d)));
        String[] many = new String[5000];
        long[] back = new long[many.length];
        gpu.forEach(many.length, i -> {
            many[i] = i * 0x9e3779b97f4a7c15L + ";" + i / 8.0;
            back[i] = Long.parseLong(many[i].substring(0, many[i].indexOf(';')));
        });
        show("every thread makes text", many[4999], Arrays.hashCode(many), Arrays.hashCode(back));
    }

    static void comingBack(Device gpu) {
        List<String> cut = gpu.map(List.of(WIDE, "\u20ac" + LATIN), s -> s.substring(1, 5));
        show("narrowed text equals a literal", cut.get(0).equals("mega"), "caf\u00e9".equals(cut.get(1)));
        show("usable as a key", new HashMap<>(Map.of("mega", 1)).get(cut.get(0)), weekday(cut.get(1)));
        String[] made = new String[4];
        String given = new String("given");
        gpu.forEach(1, i -> {
            made[0] = made[1] = given + i;
            made[2] = given + i;
            made[3] = given.toString();
        });
        show("identity", made[0] == made[1], made[0] == made[2], made[0].equals(made[2]), made[3] == given);
        Label label = new Label();
        gpu.forEach(List.of(label), l -> {
            l.text += l.log.length();
            l.log.append(WIDE.repeat(3)).append(1.5f);
        });
        show("field replaced", label.text);
        show("host builder grown", label.log.append('.'));
    }

    public static void main(String[] args) {
        try (Device gpu = Device.open()) {
            reading(gpu);
            building(gpu);
            numbers(gpu);
            comingBack(gpu);
        }
    }
}
