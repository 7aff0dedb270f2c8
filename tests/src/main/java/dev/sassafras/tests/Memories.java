package dev.sassafras.tests;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Random;

/** The kinds of buffer that a kernel must take alike. */
public enum Memories {
    DIRECT,
    BIG_ENDIAN,
    /** It begins at an odd address. */
    SLICE,
    MAPPED,
    HEAP,
    /** It begins at an odd place in its array. */
    HEAP_SLICE;

    /** Full of noise that depends on the size alone, and in which no float or double is a NaN. */
    public ByteBuffer noise(int bytes) {
        byte[] noise = new byte[bytes];
        new Random(bytes).nextBytes(noise);
        for (int k = 0; k < bytes; k++) {
            noise[k] &= ~0x20;
        }
        return blank(bytes).put(0, noise).order(this == BIG_ENDIAN ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    public static byte[] contents(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.capacity()];
        buffer.duplicate().clear().get(bytes);
        return bytes;
    }

    private ByteBuffer blank(int bytes) {
        return switch (this) {
            case DIRECT, BIG_ENDIAN -> ByteBuffer.allocateDirect(bytes);
            case SLICE -> ByteBuffer.allocateDirect(bytes + 9).slice(3, bytes);
            case MAPPED -> mapped(bytes);
            case HEAP -> ByteBuffer.allocate(bytes);
            case HEAP_SLICE -> ByteBuffer.allocate(bytes + 9).slice(3, bytes);
        };
    }

    private static ByteBuffer mapped(int bytes) {
        try (FileChannel file = FileChannel.open(
                Files.createTempFile("sassafras", ".bin"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
