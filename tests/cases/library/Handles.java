import dev.sassafras.Device;
import dev.sassafras.IndexFunction;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/** Views, field updaters and reflection on arrays, with their exceptions. */
public class Handles {
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle DOUBLE = MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.nativeOrder());

    static final class Gate {
        volatile int passed;
        volatile long total;
        volatile String last;
    }

    static final AtomicIntegerFieldUpdater<Gate> PASSED = AtomicIntegerFieldUpdater.newUpdater(Gate.class, "passed");
    static final AtomicLongFieldUpdater<Gate> TOTAL = AtomicLongFieldUpdater.newUpdater(Gate.class, "total");
    static final AtomicReferenceFieldUpdater<Gate, String> LAST =
            AtomicReferenceFieldUpdater.newUpdater(Gate.class, String.class, "last");

    static Object view(int i) {
        byte[] bytes = new byte[12];
        try {
            DOUBLE.set(bytes, 1, i / 7.0);
            INT.set(bytes, i - 1, -i * 99991);
            return (short) SHORT.get(bytes, i) + " " + (int) INT.get(bytes, 2) + Arrays.toString(bytes);
        } catch (IndexOutOfBoundsException e) {
            return e.toString();
        }
    }

    static Object update(int i) {
        Gate gate = i == 3 ? null : new Gate();
        try {
            PASSED.lazySet(gate, i);
            TOTAL.set(gate, PASSED.updateAndGet(gate, k -> 12 / (k - 2)) + TOTAL.getAndAccumulate(gate, 3, Math::max));
            LAST.getAndUpdate(gate, last -> i == 4 ? last + i : null);
            return PASSED.decrementAndGet(gate) + " " + TOTAL.getAndIncrement(gate) + TOTAL.addAndGet(gate, i)
                    + LAST.compareAndSet(gate, null, "a") + LAST.getAndSet(gate, null)
                    + PASSED.compareAndSet(gate, 1, 9) + PASSED.get(gate);
        } catch (ClassCastException | ArithmeticException e) {
            return e.toString();
        }
    }

    /** Every array with every value, within its bounds and beyond. */
    static Object reflect(int i) {
        Object[] arrays = {
            new boolean[1],
            new byte[1],
            new char[1],
            new short[1],
            new int[1],
            new long[1],
            new float[1],
            new double[1],
            new String[1],
            "no array",
            null
        };
        Object[] values = {true, (byte) -2, 'c', (short) -4, 5, (1L << 40) + 1, 7.5f, 8.5, "nine", null};
        Object array = arrays[i % 11];
        int kind = i / 11 % 10;
        int index = i / 110;
        String outcome;
        try {
            Array.set(array, index, values[kind]);
            outcome = "set";
        } catch (RuntimeException e) {
            outcome = e.toString();
        }
        try {
            return outcome
                    + switch (kind) {
                        case 0 -> Array.getBoolean(array, index);
                        case 1 -> Array.getByte(array, index);
                        case 2 -> Array.getChar(array, index);
                        case 3 -> Array.getShort(array, index);
                        case 4 -> Array.getInt(array, index);
                        case 5 -> Array.getLong(array, index);
                        case 6 -> Array.getFloat(array, index);
                        case 7 -> Array.getDouble(array, index);
                        case 8 -> Array.get(array, index);
                        default -> Array.getLength(array) + "" + Array.get(array, index);
                    };
        } catch (RuntimeException e) {
            return outcome + e;
        }
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            compare(device, "views", 12, i -> view(i));
            compare(device, "updaters", 5, i -> update(i));
            Gate gate = new Gate();
            device.forEach(100, i -> TOTAL.accumulateAndGet(gate, PASSED.incrementAndGet(gate), Long::sum));
            System.out.println(gate.passed + " " + gate.total);
            compare(device, "arrays", 220, i -> reflect(i));
            compare(device, "subclasses", 2, i -> {
                try {
                    return (i == 0 ? Long.class : String.class)
                            .asSubclass(Number.class)
                            .getName();
                } catch (ClassCastException e) {
                    return e.getMessage();
                }
            });
        }
    }

    static void compare(Device device, String label, int count, IndexFunction<Object> function) {
        List<Object> found = device.map(count, function);
        int same = 0;
        for (int i = 0; i < count; i++) {
            Object expected = function.apply(i);
            if (expected.equals(found.get(i))) same++;
            else System.out.println(expected + " is not " + found.get(i));
        }
        System.out.println(label + ": " + same + " of " + count);
    }
}
