package dev.sassafras.benchmarks.rates;

import static dev.sassafras.examples.grid.HugeProduct.multiply;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Gmp;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Rate;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Random;

/**
 * The example's product of two 2^26-bit integers, from {@code BigInteger}s to a {@code BigInteger}, beside {@code
 * BigInteger.multiply} and GMP.
 *
 * <p>{@code BigInteger.multiply} would take up to a minute. It splits its factors in three and makes five products of
 * the parts, so it is timed on factors a ninth as long, and 25 times that is a lower bound. Their product must be
 * the device's, and the full one must leave the right remainder.
 */
final class HugeProduct implements Rate {
    private static final int RUNS = 7;
    private static final int SHORTENING = 3 * 3;
    private static final int SHORT_PRODUCTS = 5 * 5;
    private static final BigInteger MODULUS = BigInteger.ONE.shiftLeft(62).nextProbablePrime();

    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        int bits = small ? 1 << 14 : 1 << 26;
        Random random = new Random(1);
        BigInteger a = new BigInteger(bits, random);
        BigInteger b = new BigInteger(bits, random);

        List<LaunchStats> stats = new ArrayList<>();
        Device listening = device.withListener(stats::add);
        BigInteger product = BigInteger.ZERO;
        double[] times = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            long start = System.nanoTime();
            product = multiply(listening, a, b);
            times[run] = (System.nanoTime() - start) / 1e9;
        }
        Arrays.sort(times);
        double total = times[RUNS / 2];
        BigInteger remainder = a.mod(MODULUS).multiply(b.mod(MODULUS)).mod(MODULUS);
        if (!product.mod(MODULUS).equals(remainder)) {
            throw new IllegalStateException("The product leaves the wrong remainder");
        }

        int dropped = bits - bits / SHORTENING;
        double jdk = SHORT_PRODUCTS * jdkSeconds(device, a.shiftRight(dropped), b.shiftRight(dropped));
        String input = String.join(" ", hexadecimal(a), hexadecimal(b), hexadecimal(MODULUS));
        OptionalDouble gmp = Gmp.seconds("gmp_product.c", input, remainder.longValue());
        Launches launches = new Launches(stats);
        return String.format(
                Locale.ROOT,
                "%,d bits each: kernel %.1f ms, launch %.1f ms, %.1f ms end to end; BigInteger at least %s; GMP %s",
                bits,
                1e3 * launches.medianSeconds(LaunchStats::kernelTime),
                1e3 * launches.medianSeconds(LaunchStats::totalTime),
                1e3 * total,
                beside(jdk, total),
                gmp.isPresent() ? beside(gmp.getAsDouble(), total) : Gmp.ABSENT);
    }

    /** The first product warms the JIT up. */
    private static double jdkSeconds(Device device, BigInteger a, BigInteger b) {
        BigInteger first = a.multiply(b);
        long start = System.nanoTime();
        BigInteger second = b.multiply(a);
        double seconds = (System.nanoTime() - start) / 1e9;
        if (!first.equals(multiply(device, a, b)) || !first.equals(second)) {
            throw new IllegalStateException("The product is not the JVM's");
        }
        return seconds;
    }

    /** {@code BigInteger.toString} takes longer than a product. */
    private static String hexadecimal(BigInteger number) {
        return HexFormat.of().formatHex(number.toByteArray());
    }

    private static String beside(double seconds, double deviceSeconds) {
        return String.format(Locale.ROOT, "%.3f s, %.1f times as long", seconds, seconds / deviceSeconds);
    }
}
