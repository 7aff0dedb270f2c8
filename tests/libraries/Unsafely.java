import dev.sassafras.Device;
import java.lang.reflect.Field;
import java.util.Arrays;
import sun.misc.Unsafe;

/** {@code Unsafe} as libraries use it: on arrays as other types, and on fields by offsets from a table. */
public class Unsafely {
    static final Unsafe U;
    static final long BYTES;
    static final long[] OFFSETS = new long[4];

    static final class Message {
        int id;
        int size;
        double score;
        String text;
    }

    static {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            U = (Unsafe) field.get(null);
            BYTES = U.arrayBaseOffset(byte[].class);
            String[] names = {"id", "size", "score", "text"};
            for (int k = 0; k < names.length; k++) {
                OFFSETS[k] = U.objectFieldOffset(Message.class.getDeclaredField(names[k]));
            }
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static String fields(Object message, int i) {
        U.putInt(message, OFFSETS[i % 2], i + 5);
        U.putDouble(message, OFFSETS[2], i / 4.0);
        U.putOrderedObject(message, OFFSETS[3], "a");
        return U.compareAndSwapObject(message, OFFSETS[3], "a", "b" + i) + " " + U.getInt(message, OFFSETS[0])
                + U.getObjectVolatile(message, OFFSETS[3]) + ((Message) message).score;
    }

    static String arrays(int i) {
        byte[] bytes = new byte[24];
        long[] words = new long[3];
        String[] names = {"x", "y"};
        U.setMemory(bytes, BYTES, 20, (byte) -i);
        U.putLong(bytes, BYTES + i, 0x1122334455667788L);
        U.putFloat(bytes, BYTES + 13, i);
        U.copyMemory(bytes, BYTES, bytes, BYTES + 2, 9);
        U.copyMemory(bytes, BYTES + 1, words, Unsafe.ARRAY_LONG_BASE_OFFSET, 16);
        U.putDouble(words, Unsafe.ARRAY_LONG_BASE_OFFSET + 16L, i);
        U.loadFence();
        long name = Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) (i % 2) * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
        return Arrays.toString(words) + U.getShort(bytes, BYTES + 1) + " " + (int) U.getChar(bytes, BYTES + 17) + " "
                + U.getInt(words, Unsafe.ARRAY_LONG_BASE_OFFSET + 3L + i) + U.getAndSetObject(names, name, "z")
                + names[0];
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            System.out.println(device.map(3, i -> fields(new Message(), i)));
            System.out.println(device.map(5, i -> arrays(i)));
            Message shared = new Message();
            long[] totals = new long[2];
            device.forEach(1000, i -> {
                U.getAndAddInt(shared, OFFSETS[i % 2], i);
                U.getAndAddLong(totals, Unsafe.ARRAY_LONG_BASE_OFFSET + i % 2 * 8L, i);
            });
            System.out.println(shared.id + " " + shared.size + Arrays.toString(totals));
        }
    }
}
