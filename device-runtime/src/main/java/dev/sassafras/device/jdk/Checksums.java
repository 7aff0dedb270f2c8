package dev.sassafras.device.jdk;

import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Replaces;

/** The inner loops of {@code CRC32} and {@code CRC32C}. Shifts cost a GPU less than a table's scattered loads. */
final class Checksums {
    private static final int POLYNOMIAL = 0xedb88320;
    private static final int CASTAGNOLI_POLYNOMIAL = 0x82f63b78;
    private static final int ADLER_MODULUS = 65521;

    private Checksums() {}

    @Replaces("java/util/zip/CRC32.update(II)I")
    static int update(int crc, int value) {
        return ~divide(~crc, value, POLYNOMIAL);
    }

    @Replaces("java/util/zip/CRC32.updateBytes0(I[BII)I")
    static int update(int crc, byte[] bytes, int start, int length) {
        int updated = crc;
        for (int k = 0; k < length; k++) {
            updated = update(updated, bytes[start + k]);
        }
        return updated;
    }

    /** It is one of HotSpot's intrinsics, which fixes its meaning. */
    @BySpecification
    @Replaces("java/util/zip/CRC32C.updateBytes(I[BII)I")
    static int updateCastagnoli(int crc, byte[] bytes, int start, int end) {
        int updated = crc;
        for (int k = start; k < end; k++) {
            updated = divide(updated, bytes[k], CASTAGNOLI_POLYNOMIAL);
        }
        return updated;
    }

    @BySpecification
    @Replaces("java/util/zip/Adler32.update(II)I")
    static int updateAdler(int sums, int value) {
        int low = ((sums & 0xffff) + (value & 0xff)) % ADLER_MODULUS;
        return ((sums >>> Short.SIZE) + low) % ADLER_MODULUS << Short.SIZE | low;
    }

    @BySpecification
    @Replaces("java/util/zip/Adler32.updateBytes(I[BII)I")
    static int updateAdler(int sums, byte[] bytes, int start, int length) {
        int updated = sums;
        for (int k = 0; k < length; k++) {
            updated = updateAdler(updated, bytes[start + k]);
        }
        return updated;
    }

    private static int divide(int remainder, int value, int polynomial) {
        int bits = remainder ^ value & 0xff;
        for (int k = 0; k < Byte.SIZE; k++) {
            bits = bits >>> 1 ^ polynomial & -(bits & 1);
        }
        return bits;
    }
}
