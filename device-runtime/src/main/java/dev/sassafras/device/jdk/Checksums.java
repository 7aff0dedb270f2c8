package dev.sassafras.device.jdk;

import dev.sassafras.device.Replaces;

/** The native methods of {@code CRC32}. Shifts cost a GPU less than a table's scattered loads. */
final class Checksums {
    private static final int POLYNOMIAL = 0xedb88320;

    private Checksums() {}

    @Replaces("java/util/zip/CRC32.update(II)I")
    static int update(int crc, int value) {
        int bits = ~crc ^ value & 0xff;
        for (int k = 0; k < Byte.SIZE; k++) {
            bits = bits >>> 1 ^ POLYNOMIAL & -(bits & 1);
        }
        return ~bits;
    }

    @Replaces("java/util/zip/CRC32.updateBytes0(I[BII)I")
    static int update(int crc, byte[] bytes, int start, int length) {
        int updated = crc;
        for (int k = 0; k < length; k++) {
            updated = update(updated, bytes[start + k]);
        }
        return updated;
    }
}
