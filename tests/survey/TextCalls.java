import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;

/** Calls of strings, characters, numbers as text, and the small helpers of {@code java.lang}. */
final class TextCalls {
    private TextCalls() {}

    static Object make(int call, Data d) throws IOException {
        return switch (call) {
            case 0 -> d.line.toUpperCase() + d.wide.toUpperCase() + "stra\u00dfe".toUpperCase(Locale.ROOT);
            case 1 ->
                d.wide.toLowerCase()
                        + "\u039f\u0394\u039f\u03a3 \u03a3\u0391\u03a3\u0391 \u0130".toLowerCase(Locale.ROOT);
            case 2 -> "Ii\u0130".toLowerCase(d.turkish) + "Ii".toUpperCase(d.turkish);
            case 3 -> d.line.equalsIgnoreCase(d.line.toUpperCase()) + " " + d.wide.compareToIgnoreCase("\u03c9MEGA");
            case 4 -> String.CASE_INSENSITIVE_ORDER.compare(d.line, "THE");
            case 5 ->
                List.of(
                        d.line.startsWith("quick", 4),
                        d.line.endsWith("dog"),
                        d.line.contains("fox"),
                        d.line.regionMatches(true, 4, "QUICK", 0, 5));
            case 6 -> d.line.contentEquals(new StringBuilder(d.line));
            case 7 -> d.line.replace('o', '\u03bf').replace("quick", "").concat("!");
            case 8 ->
                (" \u2003" + d.wide + "\t").strip() + "  ".isBlank() + " a ".stripLeading() + " a ".stripTrailing();
            case 9 -> d.line.charAt(d.large);
            case 10 -> d.line.substring(5, d.small);
            case 11 -> d.line.codePointAt(-d.small);
            case 12 -> new StringBuilder(d.line).insert(d.large, 'x');
            case 13 -> new StringBuilder(d.line).deleteCharAt(d.large);
            case 14 -> new String(d.line.toCharArray(), 40, d.large);
            case 15 -> d.line.repeat(-d.small);
            case 16 ->
                new StringBuffer(d.wide)
                        .append(d.small)
                        .append(d.real)
                        .append(1.5f)
                        .insert(0, true)
                        .reverse();
            case 17 ->
                new StringBuilder("a").compareTo(new StringBuilder(d.line)) + " "
                        + new StringBuilder(d.line).lastIndexOf("o");
            case 18 ->
                new StringBuilder()
                        .appendCodePoint(0x1f600)
                        .append(new char[] {'a'})
                        .append(d.big64)
                        .delete(2, 4);
            case 19 -> new StringJoiner(", ", "[", "]").add(d.line).add(d.wide).toString();
            case 20 -> String.join("-", d.words);
            case 21 -> d.line.split(" ", 3);
            case 22 -> ",a,,b,,".split(",", -d.small);
            case 23 -> ",a,,b,,".split(",");
            case 24 -> ",,".split(",");
            case 25 -> "a|b".split("\\|", 1);
            case 26 -> d.wide.getBytes(StandardCharsets.UTF_8);
            case 27 -> d.wide.getBytes(StandardCharsets.ISO_8859_1);
            case 28 -> d.wide.getBytes(StandardCharsets.US_ASCII);
            case 29 -> d.line.getBytes();
            case 30 -> new String(d.wide.getBytes("UTF-8"), "UTF-8");
            case 31 ->
                new String(new byte[] {65, -61, -87, -1}, StandardCharsets.UTF_8)
                        + new String(new byte[] {-23}, StandardCharsets.ISO_8859_1);
            case 32 -> new String(new byte[] {65, -23}, StandardCharsets.US_ASCII) + new String(new byte[] {66});
            case 33 -> Base64.getEncoder().encodeToString(d.line.getBytes(StandardCharsets.UTF_8));
            case 34 -> Base64.getUrlDecoder().decode("-_8=");
            case 35 -> HexFormat.of().formatHex(new byte[] {1, -2}) + HexFormat.fromHexDigits("7f");
            case 36 ->
                new UUID(d.big64, -5).toString()
                        + UUID.fromString("123e4567-e89b-12d3-a456-426614174000")
                                .version();
            case 37 ->
                List.of(
                        Character.isLetter(d.wide.charAt(0)),
                        Character.isDigit('\u0663'),
                        Character.isWhitespace('\u2003'),
                        Character.isUpperCase(0x10400));
            case 38 ->
                List.of(
                        Character.getNumericValue('z'),
                        Character.digit('f', 16),
                        Character.forDigit(11, 16),
                        Character.getType('$'),
                        Character.toTitleCase('\u01c6'));
            case 39 -> Character.toString(0x110000 + d.small);
            case 40 -> Character.toChars(-d.small);
            case 41 -> Integer.parseInt("12x" + d.small);
            case 42 -> Integer.parseUnsignedInt("-" + d.small);
            case 43 ->
                List.of(
                        Integer.parseInt("-ff", 16),
                        Integer.decode("0x1F"),
                        Long.parseUnsignedLong("18446744073709551615"),
                        Short.parseShort("-7"),
                        Byte.valueOf("12"));
            case 44 ->
                Integer.toBinaryString(-d.small)
                        + Long.toOctalString(d.big64)
                        + Integer.toUnsignedString(-d.small)
                        + Integer.toString(d.large, 7);
            case 45 ->
                Long.toUnsignedString(-d.big64)
                        + Long.divideUnsigned(-d.big64, 7)
                        + Long.remainderUnsigned(-d.big64, 7);
            case 46 -> Boolean.parseBoolean("TRUE") + " " + Boolean.compare(true, false);
            case 47 ->
                List.of(
                        Double.toString(d.real),
                        Double.toString(2e23 * d.small),
                        Float.toString((float) d.real),
                        "" + Double.MIN_VALUE * d.small);
            case 48 ->
                List.of(
                        Double.parseDouble(" -1.25e-3 "),
                        Double.parseDouble("0.1234567890123456789012e-300"),
                        Float.parseFloat("3.4e38f"),
                        Double.valueOf("NaN"));
            case 49 -> Double.parseDouble("1..2");
            case 50 -> Objects.checkIndex(d.large, d.small);
            case 51 -> Objects.checkFromToIndex(d.small, 1, d.large);
            case 52 -> Objects.checkFromIndexSize(d.big64, 2, 5);
            case 53 -> Objects.requireNonNull(null, () -> d.line);
            case 54 ->
                Objects.hash(d.line, d.small, null)
                        + Objects.toString(null, "none")
                        + Objects.requireNonNullElse(null, d.wide);
            case 55 ->
                d.words.getClass().getName()
                        + Colour.GREEN.getDeclaringClass().getSimpleName()
                        + int[].class.getSimpleName();
            case 56 -> CharSequence.class.isInstance(d.line) + " " + Number.class.cast(d.small);
            case 57 -> Number.class.cast(d.line);
            case 58 -> Colour.valueOf("PINK" + d.small);
            case 59 ->
                new IllegalStateException(d.line, new ArithmeticException(d.wide))
                        .getCause()
                        .toString();
            case 60 ->
                List.of(
                        Math.floorMod(-d.large, 7),
                        Math.floorDiv(d.big64, -7),
                        Math.round(d.real),
                        Math.signum(-d.real),
                        Math.ulp(d.real),
                        Math.nextUp(d.real),
                        Math.scalb(d.real, 9));
            case 61 ->
                List.of(
                        StrictMath.sin(d.real),
                        StrictMath.pow(d.real, 1.5),
                        StrictMath.log1p(d.real),
                        Math.toDegrees(d.real),
                        Math.IEEEremainder(d.real, 3),
                        Math.getExponent(d.real));
            case 62 -> Math.multiplyExact(d.big64, d.big64);
            case 63 -> Math.toIntExact(d.big64);
            default -> null;
        };
    }
}
