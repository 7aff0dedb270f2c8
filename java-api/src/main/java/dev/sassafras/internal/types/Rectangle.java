package dev.sassafras.internal.types;

import dev.sassafras.internal.jni.Parameter.RowFact;
import java.lang.reflect.Array;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;

/**
 * Rows of primitives that are equally long and lie evenly spaced on the device, so that a kernel can index them as one
 * array.
 *
 * @param first the address of the first row
 * @param stride how many elements apart the rows begin
 * @param extent how many there are from the start of the first row to the end of the last
 */
public record Rectangle(long first, int length, int stride, int extent, int elementBytes, int rows) {
    public static final Rectangle NONE = new Rectangle(0, 0, 0, 0, 0, 0);
    /** A kernel may load from between two rows before it checks the index. A shorter gap holds no unmapped page. */
    static final int PAGE_BYTES = 4096;

    /** Gives zeros if the rows are not such, but for the length of rows that only lie unevenly. */
    public static Rectangle of(TransferPlan plan, int count, IntFunction<Object> rows, IntToLongFunction addresses) {
        Object first = count == 0 ? null : rows.apply(0);
        if (first == null || !first.getClass().isArray() || first instanceof Object[]) {
            return NONE;
        }
        int length = Array.getLength(first);
        int elementBytes = plan.of(first.getClass()).bytes;
        long start = addresses.applyAsLong(0);
        for (int number = 1; number < count; number++) {
            Object row = rows.apply(number);
            if (row == null || row.getClass() != first.getClass() || Array.getLength(row) != length) {
                return NONE;
            }
        }
        long stride = count == 1 ? length : (addresses.applyAsLong(1) - start) / elementBytes;
        if (stride < Math.max(length, 1)
                || (stride - length) * elementBytes >= PAGE_BYTES
                || stride * count > Integer.MAX_VALUE) {
            return new Rectangle(0, length, 0, 0, elementBytes, count);
        }
        for (int number = 1; number < count; number++) {
            if (addresses.applyAsLong(number) != start + number * stride * elementBytes) {
                return new Rectangle(0, length, 0, 0, elementBytes, count);
            }
        }
        return new Rectangle(start, length, (int) stride, (int) stride * (count - 1) + length, elementBytes, count);
    }

    public long get(RowFact fact) {
        return switch (fact) {
            case FIRST -> first;
            case LENGTH -> length;
            case STRIDE -> stride;
            case EXTENT -> extent;
            default -> throw new IllegalArgumentException("Not a fact about rows");
        };
    }
}
