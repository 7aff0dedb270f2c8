package dev.sassafras.examples.karatsuba;

import dev.sassafras.Device;
import dev.sassafras.examples.karatsuba.Step.Limbs;
import dev.sassafras.examples.karatsuba.Step.Multiply;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Multiplies a batch of large numbers on the task queue, and with {@link BigInteger}. Its argument is their count. */
public final class Karatsuba {
    private static final int BITS = 1 << 20;
    private static final int PRODUCTS = 64;

    private Karatsuba() {}

    /** Two numbers that are not negative. */
    record Factors(BigInteger a, BigInteger b) {
        BigInteger product() {
            return a.multiply(b);
        }
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        List<Factors> batch = Stream.generate(
                        () -> new Factors(new BigInteger(BITS, random), new BigInteger(BITS, random)))
                .limit(args.length > 0 ? Integer.parseInt(args[0]) : PRODUCTS)
                .toList();
        System.out.printf("%d products of %d bits by %d%n", batch.size(), BITS, BITS);
        List<BigInteger> products;
        try (Device device = Device.open()) {
            // The first launch loads the kernel, and finds out how much heap it needs.
            multiply(device, batch);
            products = multiply(device.withListener(stats -> System.out.printf("On %s: %s%n", device, stats)), batch);
        }
        long start = System.nanoTime();
        List<BigInteger> expected = batch.parallelStream().map(Factors::product).toList();
        System.out.printf(
                "BigInteger on %d cores: %.3f ms%n",
                Runtime.getRuntime().availableProcessors(), (System.nanoTime() - start) / 1e6);
        if (!products.equals(expected)) {
            throw new IllegalStateException("The products differ");
        }
        System.out.println("The products are equal");
    }

    static List<BigInteger> multiply(Device device, List<Factors> batch) {
        List<Multiply> tasks = batch.stream().map(Karatsuba::task).toList();
        device.drain(tasks, Step::run);
        return tasks.stream().map(task -> toNumber(task.product())).toList();
    }

    private static Multiply task(Factors factors) {
        int length = Math.max(factors.a.bitLength(), factors.b.bitLength()) / Long.SIZE + 1;
        return new Multiply(toLimbs(factors.a, length), toLimbs(factors.b, length), Limbs.zero(2 * length));
    }

    private static Limbs toLimbs(BigInteger number, int length) {
        byte[] magnitude = number.toByteArray();
        ByteBuffer bytes = ByteBuffer.allocate(length * Long.BYTES);
        bytes.put(bytes.capacity() - magnitude.length, magnitude);
        Limbs limbs = Limbs.zero(length);
        for (int i = length - 1; i >= 0; i--) {
            limbs.array()[i] = bytes.getLong();
        }
        return limbs;
    }

    private static BigInteger toNumber(Limbs limbs) {
        ByteBuffer bytes = ByteBuffer.allocate(limbs.length() * Long.BYTES);
        for (int i = limbs.length() - 1; i >= 0; i--) {
            bytes.putLong(limbs.get(i));
        }
        return new BigInteger(1, bytes.array());
    }
}
