package dev.sassafras.examples.pathtracer;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;

/** Writes a PNG file with {@code java.base} alone, since a small Java runtime has no {@code ImageIO}. */
final class Png {
    private static final byte[] SIGNATURE = {(byte) 0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    private static final byte BITS_PER_CHANNEL = 8;
    private static final byte RGB = 2;
    private static final int NO_FILTER = 0;

    private Png() {}

    static void write(Path file, int[] pixels, int width, int height) throws IOException {
        ByteArrayOutputStream rows = new ByteArrayOutputStream();
        try (OutputStream compressed = new DeflaterOutputStream(rows)) {
            for (int y = 0; y < height; y++) {
                ByteBuffer row = ByteBuffer.allocate(1 + 3 * width).put((byte) NO_FILTER);
                for (int x = 0; x < width; x++) {
                    int pixel = pixels[y * width + x];
                    row.put((byte) (pixel >> 16)).putShort((short) pixel);
                }
                compressed.write(row.array());
            }
        }
        ByteBuffer header = ByteBuffer.allocate(13)
                .putInt(width)
                .putInt(height)
                .put(BITS_PER_CHANNEL)
                .put(RGB);
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write(SIGNATURE);
            out.write(chunk("IHDR", header.array()));
            out.write(chunk("IDAT", rows.toByteArray()));
            out.write(chunk("IEND", new byte[0]));
        }
    }

    private static byte[] chunk(String type, byte[] data) {
        ByteBuffer chunk = ByteBuffer.allocate(12 + data.length);
        chunk.putInt(data.length).put(type.getBytes(StandardCharsets.US_ASCII)).put(data);
        CRC32 checksum = new CRC32();
        checksum.update(chunk.array(), 4, 4 + data.length);
        return chunk.putInt((int) checksum.getValue()).array();
    }
}
