package dev.sassafras.device.jdk;

import dev.sassafras.device.Replaces;
import dev.sassafras.device.Unchecked;

/** The search for the first difference between two arrays, which the JDK does by the host's layout. */
@Unchecked
final class Mismatches {
    private Mismatches() {}

    /** The answer means that all elements remain to be compared, which the callers then do one by one. */
    @Replaces("jdk/internal/util/ArraysSupport.vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I")
    static int compareNothing(Object a, long aOffset, Object b, long bOffset, int length, int scale) {
        return ~length;
    }

    // The callers for these types expect no elements to remain.

    @Replaces("jdk/internal/util/ArraysSupport.mismatch([J[JI)I")
    static int mismatch(long[] a, long[] b, int length) {
        return mismatch(a, 0, b, 0, length);
    }

    @Replaces("jdk/internal/util/ArraysSupport.mismatch([JI[JII)I")
    static int mismatch(long[] a, int aFrom, long[] b, int bFrom, int length) {
        for (int k = 0; k < length; k++) {
            if (a[aFrom + k] != b[bFrom + k]) {
                return k;
            }
        }
        return -1;
    }

    @Replaces("jdk/internal/util/ArraysSupport.mismatch([DI[DII)I")
    static int mismatch(double[] a, int aFrom, double[] b, int bFrom, int length) {
        for (int k = 0; k < length; k++) {
            if (Double.doubleToLongBits(a[aFrom + k]) != Double.doubleToLongBits(b[bFrom + k])) {
                return k;
            }
        }
        return -1;
    }
}
