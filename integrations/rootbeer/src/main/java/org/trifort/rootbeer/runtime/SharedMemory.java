package org.trifort.rootbeer.runtime;

import dev.sassafras.Shared;
import dev.sassafras.spi.Primitives;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The buffer behind {@code RootbeerGpu.getSharedX}. */
final class SharedMemory {
    private static final int DEFAULT_BYTES = 40 << 10;

    static final int WORDS = (chosenBytes() + Integer.BYTES - 1) / Integer.BYTES;

    private SharedMemory() {}

    static int[] words() {
        return Primitives.isInLaunch() ? Shared.ints(WORDS) : HostThread.SHARED_WORDS;
    }

    /** {@code sassafras rootbeer} writes the resource. */
    private static int chosenBytes() {
        try (InputStream size = SharedMemory.class.getResourceAsStream("shared-mem-size")) {
            int stored = size == null
                    ? DEFAULT_BYTES
                    : Integer.parseInt(new String(size.readAllBytes(), StandardCharsets.US_ASCII));
            return Integer.getInteger("sassafras.rootbeer.sharedBytes", stored);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
