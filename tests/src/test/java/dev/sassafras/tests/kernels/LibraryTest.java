package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** The substitutions whose behaviour depends on sizes, on many threads, or on the state of the host. */
class LibraryTest {
    private record Operands(BigInteger base, BigInteger exponent, BigInteger modulus) {}

    private record Clash(int id) implements Comparable<Clash> {
        @Override
        public boolean equals(Object other) {
            return other instanceof Clash clash && clash.id == id;
        }

        @Override
        public int hashCode() {
            return id % 5;
        }

        @Override
        public int compareTo(Clash other) {
            return Integer.compare(id, other.id);
        }
    }

    /** Long runs of ones and zeros make carries travel far. */
    private static BigInteger number(Random random, int bits) {
        BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
        return switch (random.nextInt(4)) {
            case 0 -> ones;
            case 1 -> ones.clearBit(random.nextInt(bits)).max(BigInteger.ONE);
            case 2 -> BigInteger.ONE.setBit(bits - 1);
            default -> new BigInteger(bits, random).setBit(bits - 1);
        };
    }

    @OnEveryDevice
    void productsAndPowersOfEverySize(Device device) {
        Random random = new Random(1);
        List<Operands> all = new ArrayList<>();
        for (int bits :
                new int[] {1, 2, 31, 32, 33, 64, 65, 96, 128, 320, 321, 511, 512, 513, 1024, 1100, 2048, 8200}) {
            for (int exponentBits : new int[] {1, 2, 17, 32, 33, 96, 97, 300}) {
                for (int k = 0; k < (bits < 2000 ? 4 : 1); k++) {
                    all.add(new Operands(number(random, bits), number(random, exponentBits), number(random, bits)));
                }
            }
        }
        all.add(new Operands(BigInteger.valueOf(3), BigInteger.TEN, BigInteger.valueOf(81)));
        assertSameAsJava(
                device,
                on -> on.map(all, o -> new byte[][] {
                    o.base.modPow(o.exponent, o.modulus).toByteArray(),
                    o.base.multiply(o.modulus).multiply(o.exponent).toByteArray(),
                    o.base.pow(2).toByteArray()
                }));
    }

    @OnEveryDevice
    void manyThreadsShareConcurrentMapsAndCounters(Device device) {
        assertSameAsJava(device, on -> {
            Map<Integer, Integer> counts = new ConcurrentHashMap<>();
            Map<Clash, Integer> trees = new ConcurrentHashMap<>();
            LongAdder sum = new LongAdder();
            LongAccumulator most = new LongAccumulator(Math::max, 0);
            on.forEach(3000, i -> {
                counts.merge(i % 700, i, Integer::sum);
                trees.merge(new Clash(i % 200), trees.containsKey(new Clash(-i - 1)) ? 0 : 1, Integer::sum);
                sum.add(i);
                most.accumulate(i * 7919L % 3001);
            });
            return new Object[] {
                IntStream.range(0, 700).map(counts::get).toArray(),
                IntStream.range(0, 200).map(id -> trees.get(new Clash(id))).toArray(),
                counts.size(),
                sum.sum(),
                most.get()
            };
        });
    }

    @OnEveryDevice
    void unseededRandomNumbersDifferBetweenIndicesAndLaunches(Device device) {
        double[] draws = new double[6000];
        for (int half : new int[] {0, 3000}) {
            device.forEach(1000, i -> {
                draws[half + 3 * i] = Math.random();
                draws[half + 3 * i + 1] = ThreadLocalRandom.current().nextDouble();
                draws[half + 3 * i + 2] = new Random().nextDouble();
            });
        }
        assertTrue(Arrays.stream(draws).allMatch(draw -> draw >= 0 && draw < 1));
        assertEquals(draws.length, Arrays.stream(draws).distinct().count());
        assertEquals(0.5, Arrays.stream(draws).average().orElseThrow(), 0.05);
    }

    @OnEveryDevice
    void formatsAndCasesFollowTheDefaultLocale(Device device) {
        Locale before = Locale.getDefault();
        try {
            for (String tag : List.of("de-DE", "fr-FR", "ar-EG", "hi-IN", "tr-TR", "en-US-POSIX", "en-US")) {
                Locale.setDefault(Locale.forLanguageTag(tag));
                assertSameAsJava(
                        device,
                        on -> on.map(9, i -> {
                            long number = -7L << 5 * i;
                            return String.format("%d %,015d %,.2f %S", number, number, number / 3.0, "title");
                        }));
            }
        } finally {
            Locale.setDefault(before);
        }
    }

    @OnCompiledDevices
    void linesArriveWholeAndInOrderUpToAFailure(Device device) {
        PrintStream[] before = {System.out, System.err};
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        System.setOut(new PrintStream(out, false, StandardCharsets.UTF_8) {});
        System.setErr(new PrintStream(err, false, StandardCharsets.UTF_8));
        try {
            assertThrows(
                    ArithmeticException.class,
                    () -> device.forEach(900, i -> {
                        System.out.print(i);
                        System.out.print('\u03a9');
                        System.out.println(i % 2 == 0);
                        if (i >= 699) {
                            System.err.printf("%x%n", i / (700 - i));
                        }
                    }));
        } finally {
            System.setOut(before[0]);
            System.setErr(before[1]);
        }
        List<String> expected = IntStream.rangeClosed(0, 700)
                .mapToObj(i -> i + "\u03a9" + (i % 2 == 0))
                .toList();
        assertEquals(expected, out.toString(StandardCharsets.UTF_8).lines().toList());
        assertEquals(
                List.of("2bb"), err.toString(StandardCharsets.UTF_8).lines().toList());
    }

    @OnEveryDevice
    void anAssertionFailsAsOnTheJvm(Device device) {
        assertSameAsJava(
                device,
                on -> on.outcome(() -> on.forEach(9, i -> {
                    assert i != 4 : "index " + i;
                })));
    }
}
