package dev.sassafras.examples.grid;

import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import java.math.BigInteger;

/**
 * Multiplies two huge integers by a number-theoretic transform of their 16-bit digits. It is one launch, with a grid
 * barrier after each step, and its large arrays are made on the device and never leave it.
 */
public final class HugeProduct implements Kernel {
    private static final int THREADS = 256;
    private static final int DIGIT_BITS = 16;
    /** One thread carries through so many digits. */
    private static final int RUN = 64;

    private final BigInteger a;
    private final BigInteger b;
    private final int size;
    private final int log;
    private final long root;
    /** The most significant byte comes first. */
    private final byte[] product;

    private final long[] carries;
    private Workspace workspace;

    private record Workspace(long[] x, long[] y, long[] roots) {}

    private HugeProduct(BigInteger a, BigInteger b) {
        int digits = Math.max(RUN, digitCount(a) + digitCount(b));
        this.a = a;
        this.b = b;
        this.log = Integer.SIZE - Integer.numberOfLeadingZeros(digits - 1);
        this.size = 1 << log;
        this.root = PrimeField.root(log);
        this.product = new byte[2 * size];
        this.carries = new long[size / RUN];
    }

    /** Returns {@code a.multiply(b)}. */
    public static BigInteger multiply(Device device, BigInteger a, BigInteger b) {
        HugeProduct kernel = new HugeProduct(a.abs(), b.abs());
        int most = device.maxConcurrentBlocks(Grid.blocks(1).threads(THREADS), kernel);
        device.launch(
                Grid.blocks(Math.min(most, kernel.size / (16 * THREADS) + 1)).threads(THREADS), kernel);
        kernel.addCarries();
        return new BigInteger(a.signum() * b.signum(), kernel.product);
    }

    @Override
    public void gpuMethod() {
        int first = Gpu.threadId();
        int step = Gpu.gridDimX() * THREADS;
        if (first == 0) {
            workspace = new Workspace(new long[size], new long[size], new long[size / 2]);
        }
        Gpu.gridBarrier();
        long[] x = workspace.x();
        long[] y = workspace.y();
        long[] roots = workspace.roots();
        for (int i = first; i < size; i += step) {
            x[i] = digit(a, i);
            y[i] = digit(b, i);
        }
        for (int i = first; i < size / 2; i += step) {
            roots[i] = PrimeField.power(root, Integer.reverse(i) >>> Integer.SIZE - log + 1);
        }
        Gpu.gridBarrier();
        if (first == 0) {
            workspace = null;
        }
        for (int level = log - 1; level >= 0; level--) {
            for (int i = first; i < size / 2; i += step) {
                split(x, i, level, roots[i >> level]);
                split(y, i, level, roots[i >> level]);
            }
            Gpu.gridBarrier();
        }
        long scale = PrimeField.inverseOfPowerOfTwo(log);
        for (int i = first; i < size; i += step) {
            x[i] = PrimeField.multiply(PrimeField.multiply(x[i], y[i]), scale);
        }
        for (int level = 0; level < log; level++) {
            Gpu.gridBarrier();
            for (int i = first; i < size / 2; i += step) {
                join(x, i, level, roots[i >> level]);
            }
        }
        Gpu.gridBarrier();
        for (int run = first; run < carries.length; run += step) {
            carryThrough(x, run);
        }
    }

    private static int digitCount(BigInteger number) {
        return number.bitLength() / DIGIT_BITS + (number.bitLength() % DIGIT_BITS == 0 ? 0 : 1);
    }

    /** Bit by bit is quick on the device, and spares the host a copy of the number. */
    private static long digit(BigInteger number, int place) {
        long digit = 0;
        for (int bit = 0; bit < DIGIT_BITS; bit++) {
            digit |= number.testBit(place * DIGIT_BITS + bit) ? 1 << bit : 0;
        }
        return digit;
    }

    /** One butterfly of the transform, which leaves its values in bit-reversed order. */
    private static void split(long[] values, int butterfly, int level, long root) {
        int low = butterfly + (butterfly >> level << level);
        int high = low + (1 << level);
        long u = values[low];
        long v = PrimeField.multiply(values[high], root);
        values[low] = PrimeField.add(u, v);
        values[high] = PrimeField.subtract(u, v);
    }

    /** One butterfly of the way back. With the same roots, it leaves coefficient i at index -i. */
    private static void join(long[] values, int butterfly, int level, long root) {
        int low = butterfly + (butterfly >> level << level);
        int high = low + (1 << level);
        long u = values[low];
        long v = values[high];
        values[low] = PrimeField.add(u, v);
        values[high] = PrimeField.multiply(PrimeField.subtract(u, v), root);
    }

    private void carryThrough(long[] coefficients, int run) {
        long carry = 0;
        for (int place = run * RUN; place < (run + 1) * RUN; place++) {
            carry += coefficients[-place & size - 1];
            product[product.length - 1 - 2 * place] = (byte) carry;
            product[product.length - 2 - 2 * place] = (byte) (carry >>> Byte.SIZE);
            carry >>>= DIGIT_BITS;
        }
        carries[run] = carry;
    }

    /** The carry out of each run seldom changes more than a few bytes of the next, so the host adds them. */
    private void addCarries() {
        for (int run = 0; run < carries.length; run++) {
            long carry = carries[run];
            for (int at = product.length - 1 - 2 * RUN * (run + 1); carry != 0; at--) {
                carry += product[at] & 0xff;
                product[at] = (byte) carry;
                carry >>>= Byte.SIZE;
            }
        }
    }
}
