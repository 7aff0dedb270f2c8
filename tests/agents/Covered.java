import dev.sassafras.Device;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** A kernel with each kind of code that a coverage agent puts probes into. */
public class Covered {
    interface Scale {
        int[] FACTORS = {2, 3};
        Counter UNIT = new Counter(1);

        default int scale(int x) {
            return x * FACTORS[x & 1] + UNIT.total;
        }
    }

    interface Sign {
        static int of(long x) {
            return x < 0 ? -1 : x == 0 ? 0 : 1;
        }
    }

    static class Counter implements Scale {
        static final Counter SHARED = new Counter(3);
        int total;

        Counter(int start) {
            this(start > 2 ? 1 : 0, start);
        }

        Counter(int a, int b) {
            total = a + b;
        }

        synchronized void add(int x) {
            total += x;
        }
    }

    static int branches(int i, double limit, Object absent) {
        int sum = 0;
        for (long k = 0; k < 9; k++) {
            if (k == i || k > limit && absent == null) {
                continue;
            }
            double half = k / 2.0;
            sum += half >= 2 ? 1 : Sign.of(k - 2);
        }
        switch (i) {
            case 0:
                sum++;
            // fall through
            case 1:
            case 2:
                sum += 2;
                break;
            case 3:
                break;
        }
        switch (i * 1000) {
            case 1000:
                return sum;
            case 500_000:
            default:
        }
        do {
            sum += 7;
        } while (sum % 3 != 0);
        return sum;
    }

    static int handlers(int i) {
        Counter counter = new Counter(i);
        try {
            counter.add(10 / (i - 1));
            synchronized (counter) {
                counter.total += counter.scale(i) + Counter.SHARED.scale(i);
            }
        } catch (ArithmeticException | IllegalStateException e) {
            return -1;
        } finally {
            counter.add(1);
        }
        IntUnaryOperator plus = x -> x + counter.total;
        return plus.applyAsInt(i);
    }

    public static void main(String[] arguments) {
        int[] out = new int[5];
        try (Device device = Device.open()) {
            device.forEach(out.length, i -> out[i] = 1000 * branches(i, 6.5, null) + handlers(i));
        }
        System.out.println(Arrays.toString(out));
    }
}
