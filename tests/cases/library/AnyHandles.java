import dev.sassafras.Device;
import dev.sassafras.IndexFunction;
import dev.sassafras.Resident;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.IntFunction;

/** Handles and updaters that only a launch knows, on variables of every type. */
public class AnyHandles {
    static class Base {
        volatile int inherited;
    }

    static final class Cell extends Base {
        boolean flag;
        byte small;
        short medium;
        char letter;
        volatile int count;
        volatile long total;
        float weight;
        double mass;
        volatile String name;
        Object any;

        @Override
        public String toString() {
            return inherited + " " + flag + small + medium + (int) letter + " " + count + " " + total + weight + mass
                    + name + any;
        }
    }

    static final VarHandle SMALL = handle("small");
    static final VarHandle FLOATS = MethodHandles.arrayElementVarHandle(float[].class);
    static final VarHandle CHARS = MethodHandles.arrayElementVarHandle(char[].class);
    static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);
    static final VarHandle LAUNCHED;
    static long launched;
    static VarHandle changing;

    static {
        try {
            LAUNCHED = MethodHandles.lookup().findStaticVarHandle(AnyHandles.class, "launched", long.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static VarHandle handle(String name) {
        try {
            Field field = (name.equals("inherited") ? Base.class : Cell.class).getDeclaredField(name);
            return MethodHandles.lookup().unreflectVarHandle(field);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    record Updaters(
            AtomicIntegerFieldUpdater<Cell> count,
            AtomicLongFieldUpdater<Cell> total,
            AtomicReferenceFieldUpdater<Cell, String> name) {}

    static void shared(Device device) {
        Cell cell = new Cell();
        VarHandle[] numbers = {handle("inherited"), handle("total"), handle("weight"), handle("mass")};
        VarHandle medium = handle("medium");
        VarHandle bytes = MethodHandles.arrayElementVarHandle(byte[].class);
        byte[] counts = new byte[7];
        float[] sums = new float[2];
        char[] letters = new char[3];
        changing = handle("letter");
        Updaters updaters = new Updaters(
                AtomicIntegerFieldUpdater.newUpdater(Cell.class, "count"),
                AtomicLongFieldUpdater.newUpdater(Cell.class, "total"),
                AtomicReferenceFieldUpdater.newUpdater(Cell.class, String.class, "name"));
        device.forEach(2000, i -> {
            numbers[i % 4].getAndAdd(cell, i);
            medium.getAndAdd(cell, (short) i);
            changing.getAndBitwiseXor(cell, (char) (i * 97));
            SMALL.getAndAdd(cell, (byte) 3);
            bytes.getAndAdd(counts, i % 7, (byte) i);
            FLOATS.getAndAdd(sums, i % 2, i % 2 == 0 ? Float.MIN_VALUE : 0.5f);
            CHARS.getAndAdd(letters, i % 3, (char) i);
            LAUNCHED.getAndAdd(1L);
            updaters.count.accumulateAndGet(cell, i, Math::max);
            updaters.total.incrementAndGet(cell);
            updaters.name.compareAndSet(cell, null, "first");
        });
        System.out.println(cell + Arrays.toString(counts) + Arrays.toString(sums) + (int) letters[2] + " " + launched);
    }

    static void conversions(Device device) {
        List<VarHandle> fields = Arrays.stream("flag small medium letter count total weight mass name any".split(" "))
                .map(AnyHandles::handle)
                .toList();
        Object[] values = {true, (byte) -1, (short) -2, '\uffff', 4, 5L, Float.NaN, -0.0, "eight", 9};
        compare(device, "boxes", 10, i -> {
            Cell cell = new Cell();
            VarHandle field = fields.get(i);
            Object old = field.getAndSet(cell, values[i]);
            return old + " " + field.compareAndSet(cell, old, old) + field.compareAndSet(cell, values[i], values[i])
                    + field.getAcquire(cell) + cell;
        });
        compare(device, "widening", 6, i -> {
            Cell cell = new Cell();
            fields.get(4 + i % 4).setRelease(cell, (short) -i);
            return (double) fields.get(4 + i % 4).get(cell) + " "
                    + (long) fields.get(1 + i % 3).getOpaque(cell);
        });
    }

    static void arrays(Device device) {
        Object[] arrays = {
            new boolean[] {true, false},
            new byte[] {1, -2},
            new short[] {3, -4},
            new char[] {5, 65535},
            new int[] {7, -8},
            new long[] {9, -10},
            new float[] {11, -12},
            new double[] {13, -14},
            new String[] {"a", "b"}
        };
        VarHandle[] handles = Arrays.stream(arrays)
                .map(array -> MethodHandles.arrayElementVarHandle(array.getClass()))
                .toArray(VarHandle[]::new);
        compare(device, "elements", 27, i -> attempt(i, k -> handles[k % 9].getVolatile(arrays[k % 9], k / 9)));
        compare(
                device,
                "stores",
                3,
                i -> attempt(i, k -> {
                    Object[] strings = new String[1];
                    OBJECTS.setVolatile(strings, 0, k == 0 ? "fits" : k == 1 ? null : new Object());
                    return strings[0];
                }));
        VarHandle view = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
        VarHandle buffers = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
        compare(
                device,
                "views",
                6,
                i -> attempt(i, k -> {
                    byte[] bytes = new byte[12];
                    view.set(bytes, k, 0x0102030405060708L);
                    return (int) buffers.get(ByteBuffer.wrap(bytes), 3) + Arrays.toString(bytes);
                }));
    }

    record Kept(VarHandle handle, AtomicLongFieldUpdater<Cell> updater, Cell cell) {}

    static void kept(Device device) {
        Kept kept = new Kept(handle("mass"), AtomicLongFieldUpdater.newUpdater(Cell.class, "total"), new Cell());
        Resident resident = device.keep(kept);
        for (int round = 0; round < 2; round++) {
            device.forEach(100, i -> {
                kept.handle.getAndAdd(kept.cell, 0.5);
                kept.updater.addAndGet(kept.cell, i);
            });
        }
        resident.close();
        System.out.println(kept.cell.mass + " " + kept.cell.total);
    }

    static Object attempt(int i, IntFunction<Object> action) {
        try {
            return "" + action.apply(i);
        } catch (IndexOutOfBoundsException e) {
            return e.toString();
        } catch (ArrayStoreException e) {
            return "not stored";
        }
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            shared(device);
            conversions(device);
            arrays(device);
            kept(device);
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
