package dev.sassafras.internal.types;

import dev.sassafras.internal.jni.Parameter.RowFact;
import java.util.function.IntFunction;

/**
 * Rectangles that are alike and lie evenly spaced on the device, so that a kernel can index them as one array.
 *
 * @param plane the first of them
 * @param stride how many elements apart they begin
 * @param extent how many there are from the start of the first to the end of the last
 */
public record Cube(Rectangle plane, int stride, int extent) {
    private static final Cube NONE = new Cube(Rectangle.NONE, 0, 0);

    /** Gives zeros if the planes are not such. */
    public static Cube of(int count, IntFunction<Rectangle> planes) {
        Rectangle first = count == 0 ? Rectangle.NONE : planes.apply(0);
        if (first.stride() == 0) {
            return NONE;
        }
        int bytes = first.elementBytes();
        long stride = count == 1 ? first.extent() : (planes.apply(1).first() - first.first()) / bytes;
        if (stride < first.extent()
                || (stride - first.extent()) * bytes >= Rectangle.PAGE_BYTES
                || stride * count > Integer.MAX_VALUE) {
            return NONE;
        }
        for (int number = 1; number < count; number++) {
            long start = first.first() + number * stride * bytes;
            if (!planes.apply(number)
                    .equals(new Rectangle(
                            start, first.length(), first.stride(), first.extent(), bytes, first.rows()))) {
                return NONE;
            }
        }
        return new Cube(first, (int) stride, (int) stride * (count - 1) + first.extent());
    }

    public static boolean has(RowFact fact) {
        return fact.compareTo(RowFact.CUBE_FIRST) >= 0;
    }

    public long get(RowFact fact) {
        return switch (fact) {
            case CUBE_FIRST -> plane.first();
            case CUBE_LENGTH -> plane.length();
            case CUBE_STRIDE -> plane.stride();
            case CUBE_EXTENT -> extent;
            case PLANE_LENGTH -> plane.rows();
            case PLANE_STRIDE -> stride;
            default -> throw new IllegalArgumentException("Not a fact about a cube");
        };
    }
}
