import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.ItemFunction;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Formatter;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.Stack;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Everyday calls of the JDK, each compared with the JVM that runs the program, since releases differ in their texts. */
public class Everyday {
    enum Colour {
        RED,
        GREEN,
        BLUE
    }

    /** Made anew on the host for each call. */
    static final class Data {
        int small = 3;
        int large = 12_345;
        long big64 = 987_654_321_012_345L;
        double real = 1234.56789;
        String line = "The quick brown fox jumps over the lazy dog";
        String wide = "\u03a9mega caf\u00e9 \ud83d\ude00";
        Locale turkish = Locale.forLanguageTag("tr");
        Pattern pattern = Pattern.compile("(?<user>[a-z]+)@(?<host>\\w+(\\.\\w+)*)");
        List<String> words = new ArrayList<>(List.of(line.split(" ")));
        Map<String, Integer> counts = new HashMap<>(Map.of("fox", 3, "quick", 5, "dog", 1, "over", 4));
        Map<Colour, Integer> byColour = new EnumMap<>(Map.of(Colour.RED, 1, Colour.BLUE, 2));
        EnumSet<Colour> colours = EnumSet.of(Colour.GREEN);
        BitSet bits = BitSet.valueOf(new long[] {0x1234, 5});
        int[] ints = new Random(1).ints(500, -99, 999).toArray();
        long[] longs = new Random(2).longs(100).toArray();
        BigInteger integer = new BigInteger("123456789012345678901234567890123456789");
        BigDecimal decimal = new BigDecimal("98765432109876543210.12345");
        Random random = new Random(3);
        SplittableRandom splittable = new SplittableRandom(4);
        LocalDate date = LocalDate.of(2024, 2, 29);
        Instant instant = Instant.ofEpochSecond(1_700_000_000, 120_000_000);
    }

    record Call(int number, Data data) {}

    static <T> T edit(T subject, Consumer<T> change) {
        change.accept(subject);
        return subject;
    }

    static Object text(int call, Data d) throws IOException {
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

    static Object formats(int call, Data d) throws IOException {
        return switch (call) {
            case 0 -> String.format("%s|%10s|%-10s|%.3s|%S|%s", d.line, d.small, d.words, d.wide, d.wide, null);
            case 1 ->
                String.format(
                        "%d|%5d|%-5d|%05d|%+d|% d|%,d|%(d|%(,012d",
                        d.small, d.small, d.small, -d.small, d.small, d.small, d.big64, -d.small, -d.large);
            case 2 ->
                String.format(
                        "%x|%X|%#x|%08x|%o|%#o|%x|%x",
                        d.large, d.big64, d.small, -d.large, d.large, d.small, (byte) -1, Long.MIN_VALUE);
            case 3 ->
                String.format(
                        "%f|%.0f|%.2f|%10.3f|%-10.1f|%+.1f|%,.2f|%010.2f|%(.1f|%#.0f",
                        d.real, 0.5, 1.005, d.real, 0.25, -0.0, 1e9 / 7, -d.real, -d.real, 2.5);
            case 4 ->
                String.format(
                        "%f|%8f|%.20f|%.3f|%.1f|%f", Double.NaN, Double.NEGATIVE_INFINITY, 0.1, 0.9995, 0.1f, 2e23);
            case 5 -> String.format("%e|%.2E|%12.0e|%g|%g", d.real, -d.real * 1e-200, 0.0, d.real, 1e-7);
            case 6 -> String.format("%c|%c|%b|%b|%B|%5%|%n|%h", 'x', 0x1f600, null, d.line, false, d.line);
            case 7 -> "%2$s %1$s %<s %s".formatted(d.small, d.wide);
            case 8 ->
                String.format(Locale.ROOT, "%,d %,.1f", d.large, d.real)
                        + String.format(Locale.US, "%,d", -100)
                        + String.format((Locale) null, "%,d", 1000);
            case 9 ->
                String.format("%,d|%x|%,.2f|%10.0f|%e", d.integer, d.integer.negate(), d.decimal, d.decimal, d.decimal);
            case 10 -> String.format("%d", d.line);
            case 11 -> String.format("%s %s", d.line);
            case 12 -> String.format("%q", d.line);
            case 13 -> String.format("%-s", d.line);
            case 14 -> String.format("%.2d", d.small);
            case 15 -> String.format("%,x", d.small);
            case 16 -> String.format("%--5d", d.small);
            case 17 -> String.format("%5.x", d.small);
            case 18 -> String.format("%0$s", d.small);
            case 19 -> String.format("100%", d.small);
            case 20 ->
                new Formatter(new StringBuilder("n=")).format("%03d", d.small).toString();
            default -> null;
        };
    }

    static Object patterns(int call, Data d) throws IOException {
        return switch (call) {
            case 0 -> d.line.matches("[Tt]he (\\w+ ?)+");
            case 1 -> d.line.replaceAll("([aeiou])(\\w)", "$2$1") + d.line.replaceFirst("\\s+", "_");
            case 2 -> d.line.split("\\s*[ou]\\s*");
            case 3 -> d.line.split(d.words.get(0));
            case 4 ->
                Pattern.compile("(?i)\\bQU(?=i)\\p{Lower}{2,}?k")
                        .matcher(d.line)
                        .find();
            case 5 ->
                Pattern.compile("\\p{L}+|\\p{IsGreek}|\\p{InBasicLatin}")
                        .matcher(d.wide)
                        .replaceAll(found -> "<" + found.group().length() + ">");
            case 6 -> d.pattern.matcher("mail ann@example.org now").replaceAll("${host}/${user}");
            case 7 -> d.pattern.matcher(d.line).lookingAt();
            case 8 -> d.pattern.matcher(d.line).group();
            case 9 -> Pattern.compile("(a|b" + d.small);
            case 10 ->
                Pattern.compile("^(.)\\1*$", Pattern.MULTILINE | Pattern.DOTALL)
                        .matcher("aa\nab")
                        .results()
                        .count();
            case 11 -> Pattern.quote(d.wide) + Matcher.quoteReplacement("$1");
            case 12 -> Double.toHexString(d.real);
            case 13 -> Duration.parse("PT" + d.small + "H2.5S");
            default -> null;
        };
    }

    static Object collections(int call, Data d) throws IOException {
        return switch (call) {
            case 0 -> d.words.get(d.large);
            case 1 -> new LinkedList<>(d.words).get(d.large);
            case 2 -> List.of(1, 2, 3).get(d.large);
            case 3 -> d.words.subList(3, d.small - 1);
            case 4 -> edit(d.words, list -> list.add(d.large, ""));
            case 5 ->
                edit(
                        d.words,
                        list -> list.sort(
                                Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder())));
            case 6 -> edit(d.words, list -> list.replaceAll(word -> word + d.small));
            case 7 -> edit(d.words, list -> Collections.shuffle(list, new Random(d.small)));
            case 8 -> edit(d.words, list -> Collections.rotate(list, d.small));
            case 9 -> edit(d.words, list -> list.retainAll(Set.of("fox", "dog", "cat")));
            case 10 ->
                edit(new LinkedList<>(d.words), list -> list.listIterator(2).add(list.removeLast()));
            case 11 -> edit(new ArrayDeque<>(d.words), queue -> queue.push(queue.removeLast()));
            case 12 -> edit(new PriorityQueue<>(d.words), queue -> queue.add(queue.poll() + "z"));
            case 13 -> edit(new Stack<String>(), stack -> stack.addAll(d.words)).pop();
            case 14 -> new Vector<>(d.words).elementAt(d.large);
            case 15 ->
                List.of(
                        Collections.max(d.words),
                        Collections.frequency(d.words, "fox"),
                        Collections.binarySearch(List.of(1, 3, 5), d.small),
                        Collections.nCopies(2, 'x'));
            case 16 -> Collections.unmodifiableList(d.words).add("");
            case 17 ->
                Collections.synchronizedMap(d.counts).get("fox") + " " + Collections.singleton(1)
                        + Collections.emptyMap() + Collections.disjoint(d.words, Set.of());
            case 18 -> d.words.toArray(new String[0]);
            case 19 -> d.words.toArray(String[]::new);
            case 20 -> edit(d.counts, map -> map.computeIfAbsent("cat", String::length));
            case 21 -> edit(d.counts, map -> map.entrySet().removeIf(entry -> entry.getValue() > 3));
            case 22 -> edit(d.counts, map -> map.replaceAll((key, value) -> value * d.small));
            case 23 -> new HashMap<>(d.counts).clone();
            case 24 ->
                edit(
                        new LinkedHashMap<String, Integer>(4, 0.75f, true),
                        map -> d.words.forEach(word -> map.merge(word.substring(1, 2), 1, Integer::sum)));
            case 25 -> new TreeMap<>(d.counts).descendingMap().subMap("p", "c").toString();
            case 26 -> new TreeSet<>(d.words).floor("g") + new LinkedHashSet<>(d.words);
            case 27 -> new Hashtable<>(d.counts);
            case 28 ->
                edit(new IdentityHashMap<String, Integer>(), map -> map.put(d.line, 1))
                        .get(d.line);
            case 29 -> Map.copyOf(d.counts);
            case 30 -> Map.of(1, 2, 1, d.small);
            case 31 -> Map.ofEntries(Map.entry(1, 2), new AbstractMap.SimpleEntry<>(3, 4));
            case 32 -> Set.copyOf(d.words);
            case 33 -> edit(new EnumMap<Colour, Integer>(Colour.class), map -> map.put(Colour.BLUE, d.small));
            case 34 ->
                edit(d.byColour, map -> map.merge(Colour.RED, 1, Integer::sum)).toString();
            case 35 ->
                EnumSet.complementOf(d.colours).toString()
                        + EnumSet.range(Colour.RED, Colour.GREEN)
                        + EnumSet.allOf(Colour.class).size();
            case 36 -> edit(d.bits, bits -> bits.flip(d.small, 200)).nextClearBit(d.small) + " " + d.bits.cardinality();
            case 37 ->
                edit(new BitSet(), bits -> bits.or(d.bits)).toString()
                        + d.bits.get(1, 70).toLongArray()[0];
            case 38 ->
                Optional.of(d.line)
                        .filter(String::isEmpty)
                        .or(() -> Optional.of(d.wide))
                        .map(String::length)
                        .orElseThrow();
            case 39 -> OptionalInt.empty().getAsInt();
            case 40 -> edit(d.ints, Arrays::sort);
            case 41 -> edit(d.longs, Arrays::sort);
            case 42 -> edit(d.line.toCharArray(), Arrays::sort);
            case 43 -> edit(new float[] {2, -0f, Float.NaN, 0, -1}, Arrays::sort);
            case 44 -> edit(d.words.toArray(), Arrays::sort);
            case 45 -> edit(d.ints, array -> Arrays.fill(array, 5, d.small, 0));
            case 46 ->
                List.of(
                        Arrays.equals(d.ints, d.ints.clone()),
                        Arrays.mismatch(d.longs, Arrays.copyOf(d.longs, 9)),
                        Arrays.compare(d.ints, 0, 20, d.ints, 1, 21));
            case 47 ->
                List.of(
                        Arrays.equals(new double[] {1, Double.NaN}, new double[] {1, 0.0 / 0}),
                        Arrays.mismatch(new float[] {1, 2, 0}, new float[] {1, 2, -0f}));
            case 48 ->
                Arrays.deepToString(new Object[] {Arrays.copyOfRange(d.ints, 2, 5), d.words.toArray()})
                        + Arrays.hashCode(d.longs);
            case 49 -> Arrays.asList(d.line, d.wide).indexOf(d.wide);
            case 50 -> new StringTokenizer(d.line, " o").countTokens();
            default -> null;
        };
    }

    static Object streams(int call, Data d) throws IOException {
        return switch (call) {
            case 0 ->
                d.words.stream()
                        .map(String::length)
                        .sorted(Comparator.reverseOrder())
                        .skip(1)
                        .limit(4)
                        .toList();
            case 1 ->
                d.words.stream()
                        .collect(Collectors.groupingBy(
                                String::length,
                                TreeMap::new,
                                Collectors.mapping(word -> word.charAt(0), Collectors.toSet())));
            case 2 ->
                d.words.stream().collect(Collectors.partitioningBy(word -> word.contains("o"), Collectors.counting()));
            case 3 -> d.words.stream().collect(Collectors.toMap(String::length, word -> word));
            case 4 ->
                d.words.stream()
                        .collect(Collectors.toMap(String::length, word -> word, String::concat, LinkedHashMap::new));
            case 5 ->
                d.words.stream()
                        .collect(Collectors.teeing(
                                Collectors.averagingInt(String::length), Collectors.toUnmodifiableList(), List::of));
            case 6 ->
                d.words.stream()
                        .dropWhile(word -> word.length() < 4)
                        .takeWhile(word -> word.length() > 3)
                        .collect(Collectors.toCollection(TreeSet::new));
            case 7 ->
                d.counts.entrySet().stream()
                        .max(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                        .get()
                        .getKey();
            case 8 ->
                d.words.stream().flatMapToInt(String::chars).distinct().sorted().toArray();
            case 9 ->
                d.words.stream().reduce("", (a, b) -> b + a) + d.words.stream().anyMatch(String::isEmpty);
            case 10 ->
                Stream.concat(d.words.stream(), Stream.ofNullable(d.wide)).toArray(String[]::new);
            case 11 -> Arrays.stream(d.ints).summaryStatistics();
            case 12 -> Arrays.stream(d.longs).mapToDouble(value -> value / 3.0).average();
            case 13 ->
                IntStream.iterate(1, value -> value < d.large, value -> value * 3)
                        .boxed()
                        .collect(Collectors.toList());
            case 14 ->
                LongStream.rangeClosed(1, d.small)
                        .map(value -> value * value)
                        .iterator()
                        .nextLong();
            case 15 -> d.wide.codePoints().mapToObj(Character::toString).collect(Collectors.joining("/"));
            case 16 -> "a\nb\r\n  c".lines().count() + " x\n  y".indent(d.small) + " x\n  y".stripIndent();
            case 17 -> d.bits.stream().sum();
            case 18 -> new Random(d.small).ints(5, 0, 100).toArray();
            case 19 -> edit(d.words.stream(), Stream::count).count();
            default -> null;
        };
    }

    static Object numbers(int call, Data d) throws IOException {
        return switch (call) {
            case 0 -> d.integer.multiply(d.integer.negate()).add(BigInteger.TEN).toString();
            case 1 ->
                d.integer
                        .pow(150)
                        .multiply(d.integer.pow(170))
                        .mod(d.integer.pow(90).add(BigInteger.ONE))
                        .toString(36)
                        .hashCode();
            case 2 -> d.integer.divideAndRemainder(BigInteger.valueOf(d.big64));
            case 3 ->
                List.of(
                        d.integer.gcd(BigInteger.valueOf(d.large)),
                        d.integer.sqrt(),
                        d.integer.modInverse(BigInteger.valueOf(1_000_003)),
                        d.integer.doubleValue());
            case 4 -> d.integer.shiftLeft(70).xor(d.integer.negate()).not().toByteArray();
            case 5 -> new BigInteger("-" + "9876543210".repeat(d.small * 20)).bitLength();
            case 6 -> d.integer.nextProbablePrime();
            case 7 -> d.integer.divide(BigInteger.ZERO);
            case 8 -> d.integer.intValueExact();
            case 9 ->
                d.decimal
                        .multiply(new BigDecimal("1.0825"))
                        .setScale(2, RoundingMode.HALF_EVEN)
                        .toString();
            case 10 ->
                d.decimal
                        .divide(BigDecimal.valueOf(7), MathContext.DECIMAL128)
                        .stripTrailingZeros()
                        .toPlainString();
            case 11 -> d.decimal.divide(BigDecimal.valueOf(7));
            case 12 ->
                List.of(
                        d.decimal.pow(40).round(new MathContext(30)).toEngineeringString(),
                        d.decimal.sqrt(MathContext.DECIMAL64),
                        d.decimal.remainder(BigDecimal.TEN));
            case 13 ->
                List.of(
                        new BigDecimal(d.real),
                        BigDecimal.valueOf(d.real),
                        d.decimal.movePointLeft(400).add(BigDecimal.ONE).precision(),
                        d.decimal.doubleValue());
            case 14 -> d.decimal.setScale(0).longValueExact();
            case 15 -> new BigDecimal("1.2.3");
            case 16 ->
                List.of(
                        d.random.nextGaussian(),
                        d.random.nextInt(5, 50),
                        d.random.nextFloat(),
                        d.random.nextLong(d.big64),
                        d.random.nextExponential());
            case 17 ->
                List.of(d.splittable.split().nextDouble(), d.splittable.nextInt(d.large), d.splittable.nextGaussian());
            case 18 -> new Random().nextInt(-d.small);
            case 19 ->
                Math.random() != Math.random()
                        && new SplittableRandom().nextLong()
                                != ThreadLocalRandom.current().nextLong();
            case 20 ->
                List.of(
                        new AtomicInteger(1).updateAndGet(value -> value + d.small),
                        new AtomicBoolean().compareAndSet(false, true),
                        new AtomicReference<>("a").accumulateAndGet(d.wide, String::concat));
            case 21 ->
                edit(new AtomicIntegerArray(d.ints), array -> array.addAndGet(1, 5))
                                .get(1) + " " + new AtomicLongArray(2).incrementAndGet(1);
            case 22 -> edit(new AtomicReferenceArray<String>(2), array -> array.compareAndSet(1, null, d.wide));
            case 23 ->
                edit(new DoubleAdder(), adder -> adder.add(d.real)).sum()
                        + edit(new LongAccumulator(Math::max, 0), most -> most.accumulate(d.big64))
                                .get();
            case 24 -> edit(new ConcurrentHashMap<>(d.counts), map -> map.compute("fox", (key, value) -> null));
            case 25 ->
                edit(new ConcurrentSkipListMap<>(d.counts), map -> map.put("cat", 1))
                        .headMap("e")
                        .toString();
            case 26 -> edit(new ConcurrentLinkedQueue<>(d.words), queue -> queue.add(queue.poll()));
            case 27 -> edit(new CopyOnWriteArrayList<>(d.words), list -> list.addIfAbsent(d.wide));
            case 28 -> TimeUnit.HOURS.toMillis(d.small);
            default -> null;
        };
    }

    static Object times(int call, Data d) throws IOException {
        return switch (call) {
            case 0 ->
                d.date.plusMonths(d.small).minusDays(d.large).toString()
                        + d.date.getDayOfWeek()
                        + d.date.lengthOfMonth()
                        + d.date.isLeapYear();
            case 1 ->
                d.date.with(TemporalAdjusters.lastInMonth(DayOfWeek.FRIDAY)).get(ChronoField.DAY_OF_YEAR);
            case 2 ->
                ChronoUnit.WEEKS.between(d.date, LocalDate.ofEpochDay(d.large)) + " "
                        + Period.between(d.date, LocalDate.of(2031, 7, 4));
            case 3 -> d.date.withDayOfMonth(30);
            case 4 -> LocalDate.of(2024, 10 + d.small, 1);
            case 5 ->
                YearMonth.from(d.date)
                        .atEndOfMonth()
                        .atTime(LocalTime.of(9, d.small))
                        .plusHours(d.large)
                        .toString();
            case 6 ->
                List.of(
                        LocalDate.parse("2023-11-0" + d.small),
                        d.date.get(IsoFields.QUARTER_OF_YEAR),
                        d.date.getMonth().plus(11));
            case 7 -> LocalDate.parse("2023-02-" + d.small + "0");
            case 8 -> LocalDate.parse("2023-1-" + d.small);
            case 9 -> LocalDate.parse("2023/01/0" + d.small);
            case 10 -> LocalDate.parse("23-01-0" + d.small);
            case 11 -> LocalDate.parse("2023-01-01T" + d.small);
            case 12 ->
                List.of(
                        d.instant.toString(),
                        d.instant.truncatedTo(ChronoUnit.HOURS).toString(),
                        d.instant.plusNanos(d.large).toString());
            case 13 -> Instant.ofEpochSecond(-d.big64 / 1000).toString() + Instant.ofEpochSecond(d.big64 / 1000, 5000);
            case 14 ->
                Duration.between(Instant.EPOCH, d.instant)
                        .dividedBy(d.large)
                        .multipliedBy(7)
                        .toString();
            case 15 ->
                List.of(
                        Duration.ofMillis(d.big64).toHoursPart(),
                        Duration.ofDays(1).minusNanos(1),
                        d.instant.toEpochMilli());
            case 16 ->
                d.instant.atOffset(ZoneOffset.UTC).toLocalDate().atStartOfDay().toInstant(ZoneOffset.UTC);
            case 17 -> d.instant.plus(1, ChronoUnit.YEARS);
            default -> null;
        };
    }

    static String describe(Object result) {
        return result == null ? null : result.getClass() + " " + Arrays.deepToString(new Object[] {result});
    }

    /** Makes the calls from the first on, until one gives null. */
    static void compare(Device device, String group, ItemFunction<Call, Object> calls) {
        int number = 0;
        for (String expected; (expected = describe(calls.apply(new Call(number, new Data())))) != null; number++) {
            String found;
            try {
                found = describe(
                        device.map(List.of(new Call(number, new Data())), calls).get(0));
            } catch (DeviceException refusal) {
                found = refusal + " at "
                        + Arrays.asList(refusal.getStackTrace()).subList(0, 4);
            }
            if (!expected.equals(found)) {
                System.out.println(group + " " + number + " gave " + found + " instead of " + expected);
            }
        }
        System.out.println(group + ": " + number + " calls");
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            compare(device, "text", call -> {
                try {
                    return text(call.number, call.data);
                } catch (IOException | RuntimeException thrown) {
                    return thrown;
                }
            });
            compare(device, "formats", call -> {
                try {
                    return formats(call.number, call.data);
                } catch (IOException | RuntimeException thrown) {
                    return thrown;
                }
            });
            compare(device, "patterns", call -> {
                try {
                    return patterns(call.number, call.data);
                } catch (IOException | RuntimeException thrown) {
                    return thrown;
                }
            });
            compare(device, "collections", call -> {
                try {
                    return collections(call.number, call.data);
                } catch (IOException | RuntimeException thrown) {
                    return thrown;
                }
            });
            compare(device, "streams", call -> {
                try {
                    return streams(call.number, call.data);
                } catch (IOException | RuntimeException thrown) {
                    return thrown;
                }
            });
            compare(device, "numbers", call -> {
                try {
                    return numbers(call.number, call.data);
                } catch (IOException | RuntimeException thrown) {
                    return thrown;
                }
            });
            compare(device, "times", call -> {
                try {
                    return times(call.number, call.data);
                } catch (IOException | RuntimeException thrown) {
                    return thrown;
                }
            });
        }
    }
}
