package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Encoding;
import dev.sassafras.internal.fused.Numbers;
import java.lang.reflect.Array;
import java.util.Arrays;

/** The second half of a {@code flatMap}: joins the arrays that its kernel has made, one for each element or null. */
final class Flattening {
    private Flattening() {}

    static Batch join(Launcher on, Batch arrays, Kind kind) {
        long total = 0;
        for (Object array : arrays.items()) {
            total += array == null ? 0 : Array.getLength(array);
        }
        if (total >= Source.ALL) {
            throw new OutOfMemoryError("A flatMap has given " + total + " elements, which no array can hold");
        }
        int count = (int) total;
        Object all = switch (kind) {
            case OBJECT -> new Object[count];
            case INT -> new int[count];
            case LONG -> new long[count];
            default -> new double[count];
        };
        int done = 0;
        for (Object array : arrays.items()) {
            if (array != null) {
                System.arraycopy(array, 0, all, done, Array.getLength(array));
                done += Array.getLength(array);
            }
        }
        Batch joined = all instanceof Object[] objects ? Batch.of(Arrays.asList(objects)) : upload(on, all, count);
        return joined.failing(arrays.failure());
    }

    private static Batch upload(Launcher on, Object all, int count) {
        if (all instanceof int[] ints) {
            return Batch.of(count, new Numbers(on.upload(ints), null, Encoding.plain()));
        }
        int[] low = new int[count];
        int[] high = new int[count];
        for (int i = 0; i < count; i++) {
            long bits = all instanceof long[] longs ? longs[i] : Double.doubleToRawLongBits(((double[]) all)[i]);
            low[i] = (int) bits;
            high[i] = (int) (bits >>> Integer.SIZE);
        }
        return Batch.of(count, new Numbers(on.upload(low), on.upload(high), Encoding.plain()));
    }
}
