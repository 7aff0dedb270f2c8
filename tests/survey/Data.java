import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** What the calls work on. The host makes it anew for each. */
final class Data {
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
