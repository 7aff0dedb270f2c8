package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Gmp;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Rate;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code BigInteger.modPow} of 2048-bit numbers, each with its own modulus, beside a parallel stream and GMP. */
final class ModPow implements Rate {
    private static final int BITS = 2048;
    private static final int LAUNCHES = 3;
    /** The processor computes one power in so many, and its time is scaled. */
    private static final int SAMPLING = 10;

    private record Power(BigInteger base, BigInteger exponent, BigInteger modulus) {
        static Power random(Random random) {
            return new Power(
                    new BigInteger(BITS - 1, random),
                    new BigInteger(BITS, random),
                    new BigInteger(BITS, random).setBit(BITS - 1).setBit(0));
        }

        BigInteger value() {
            return base.modPow(exponent, modulus);
        }
    }

    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        int n = small ? 20 : 100_000;
        Random random = new Random(1);
        Power[] powers = Stream.generate(() -> Power.random(random)).limit(n).toArray(Power[]::new);
        BigInteger[] values = new BigInteger[n];
        Launches launches = Launches.repeat(LAUNCHES, () -> device.forEach(n, i -> values[i] = powers[i].value()));

        List<Power> sample = sample(powers);
        // The first tenth warms the JIT up.
        sample.subList(0, sample.size() / 10).parallelStream().forEach(Power::value);
        long start = System.nanoTime();
        List<BigInteger> expected = sample.parallelStream().map(Power::value).toList();
        double stream = (System.nanoTime() - start) / 1e9 * SAMPLING;
        if (!sample(values).equals(expected)) {
            throw new IllegalStateException("The powers are not the JVM's");
        }
        long checksum = expected.stream().mapToLong(BigInteger::longValue).sum();
        OptionalDouble gmp = Gmp.seconds("gmp_powers.c", hexadecimal(sample), checksum);

        double total = launches.medianSeconds(LaunchStats::totalTime);
        return String.format(
                Locale.ROOT,
                "%,d powers: kernel %.3f s, %.3f s in all; stream %s; GMP %s (both scaled from 1 in %d)",
                n,
                launches.medianSeconds(LaunchStats::kernelTime),
                total,
                beside(stream, total),
                gmp.isPresent() ? beside(gmp.getAsDouble() * SAMPLING, total) : Gmp.ABSENT,
                SAMPLING);
    }

    private static <T> List<T> sample(T[] all) {
        return IntStream.range(0, all.length / SAMPLING)
                .mapToObj(k -> all[k * SAMPLING])
                .toList();
    }

    private static String beside(double seconds, double deviceSeconds) {
        return String.format(Locale.ROOT, "%.2f s, %.1f times as long", seconds, seconds / deviceSeconds);
    }

    private static String hexadecimal(List<Power> powers) {
        StringBuilder text = new StringBuilder(Integer.toHexString(powers.size()));
        powers.forEach(power -> text.append(String.format(" %x %x %x", power.base, power.exponent, power.modulus)));
        return text.toString();
    }
}
