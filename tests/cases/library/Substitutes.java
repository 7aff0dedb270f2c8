import dev.sassafras.Device;
import dev.sassafras.IndexFunction;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** The replaced parts of the JDK whose behaviour depends on sizes, on many threads, or on the state of the host. */
public class Substitutes {
    /** These land in five bins, which become trees. */
    record Clash(int id) implements Comparable<Clash> {
        @Override
        public int hashCode() {
            return id % 5;
        }

        @Override
        public int compareTo(Clash other) {
            return Integer.compare(id, other.id);
        }
    }

    static void compare(Device device, String label, int count, IndexFunction<Object> function) {
        List<Object> found = device.map(count, function);
        int same = 0;
        for (int i = 0; i < count; i++) {
            same += function.apply(i).equals(found.get(i)) ? 1 : 0;
        }
        System.out.println(label + ": " + same + " of " + count);
    }

    /** Long runs of ones and zeros make carries travel far. */
    static BigInteger number(Random random, int bits) {
        BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
        return switch (random.nextInt(4)) {
            case 0 -> ones;
            case 1 -> ones.clearBit(random.nextInt(bits)).max(BigInteger.ONE);
            case 2 -> BigInteger.ONE.setBit(bits - 1);
            default -> new BigInteger(bits, random).setBit(bits - 1);
        };
    }

    static void powers(Device device) {
        Random random = new Random(1);
        List<BigInteger> numbers = new ArrayList<>();
        for (int bits :
                new int[] {1, 2, 31, 32, 33, 64, 65, 96, 128, 320, 321, 511, 512, 513, 1024, 1100, 2048, 8200}) {
            for (int exponentBits : new int[] {1, 2, 17, 32, 33, 96, 97, 300}) {
                for (int k = 0; k < (bits < 2000 ? 4 : 1); k++) {
                    numbers.addAll(List.of(number(random, bits), number(random, exponentBits), number(random, bits)));
                }
            }
        }
        BigInteger[] all = numbers.toArray(new BigInteger[0]);
        compare(device, "powers and products", all.length / 3, i -> {
            BigInteger base = all[3 * i];
            return base.modPow(all[3 * i + 1], all[3 * i + 2])
                    .add(base.multiply(all[3 * i + 2]).pow(2));
        });
    }

    /** Builders that grow, widen and narrow, with every number of digits. */
    static void builders(Device device) {
        compare(device, "builders", 128, i -> {
            StringBuilder text = new StringBuilder(i % 5);
            text.append(Long.MIN_VALUE >> i)
                    .append(i % 3 == 0 ? '\u20ac' : '\u00ff')
                    .append(i % 7 == 0 ? null : "ab");
            text.append(i % 4 == 0 ? "\u03a9" : "").append(Integer.MAX_VALUE >>> i);
            text.setLength(text.length() - i % 6);
            return text.append(text.capacity()).toString();
        });
    }

    /** Each text is tried whole, cut short, and with each letter changed. */
    static void dates(Device device) {
        List<String> texts = new ArrayList<>();
        for (String text : List.of("2024-02-29T23:59:50.123456789", "1999-12-30T14:00:00.Z", "2016-12-31T23:59:60Z")) {
            for (int k = 1; k <= text.length(); k++) {
                texts.add(text.substring(0, k));
                for (char letter : "027:.tz".toCharArray()) {
                    texts.add(k == 5 ? text : text.substring(0, k - 1) + letter + text.substring(k));
                }
            }
        }
        texts.addAll(List.of("0000-01-01T00:00:00+05:30", "2020-06-01T12:00:00.5-11:00", "2020-06-01T27:77:77"));
        String[] all = texts.toArray(new String[0]);
        compare(device, "dates and times", 4 * all.length, i -> {
            String text = all[i / 4];
            try {
                return switch (i % 4) {
                    case 0 -> LocalDate.parse(text);
                    case 1 -> LocalTime.parse(text.substring(Math.min(11, text.length())));
                    case 2 -> LocalDateTime.parse(text);
                    default -> Instant.parse(text);
                };
            } catch (DateTimeParseException invalid) {
                return invalid.getMessage() + invalid.getErrorIndex() + (invalid.getCause() == null);
            }
        });
    }

    static void sharing(Device device) {
        ConcurrentHashMap<Clash, Integer> counts = new ConcurrentHashMap<>();
        LongAdder sum = new LongAdder();
        LongAccumulator most = new LongAccumulator((a, b) -> Math.max(a, b), 0);
        device.forEach(3000, i -> {
            counts.merge(new Clash(i % 200), counts.containsKey(new Clash(200 + i)) ? 0 : 1, (a, b) -> a + b);
            sum.add(i);
            most.accumulate(i * 7919L % 3001);
        });
        int full = 0;
        for (int id = 0; id < 200; id++) {
            full += counts.get(new Clash(id)) == 15 ? 1 : 0;
        }
        System.out.println("shared: " + full + " of " + counts.size() + ", " + sum.sum() + ", " + most.get());
    }

    static void randomness(Device device) {
        double[] draws = new double[6000];
        for (int half : new int[] {0, 3000}) {
            device.forEach(1000, i -> {
                draws[half + 3 * i] = Math.random();
                draws[half + 3 * i + 1] = ThreadLocalRandom.current().nextDouble();
                draws[half + 3 * i + 2] = new Random().nextDouble();
            });
        }
        Arrays.sort(draws);
        boolean even = true;
        for (int k = 1; k < draws.length; k++) {
            even &= draws[k] > draws[k - 1] && Math.abs(draws[k] - (double) k / draws.length) < 0.05;
        }
        System.out.println("random numbers are distinct and even: " + even);
    }

    static void locales(Device device) {
        for (String tag : new String[] {"de-DE", "fr-FR", "ar-EG", "hi-IN", "tr-TR", "en-US"}) {
            Locale.setDefault(Locale.forLanguageTag(tag));
            compare(device, tag, 9, i -> {
                long number = -7L << 5 * i;
                return String.format("%d %,015d %,.2f %S", number, number, number / 3.0, "title");
            });
        }
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            powers(device);
            builders(device);
            dates(device);
            sharing(device);
            randomness(device);
            locales(device);
        }
    }
}
