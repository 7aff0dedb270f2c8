package dev.sassafras.internal.compiled;

import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.jni.NativeDevice;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the system properties say about a device's heap when it is opened.
 *
 * @param maxBytes the most that the heaps of all its launches may take together
 * @param isStressed whether to collect at every allocation, and poison what is freed
 */
record HeapSettings(long maxBytes, boolean isStressed) {
    static final String MAX_PROPERTY = "sassafras.heap.max";
    static final long LEAST_BYTES = 1 << 20;

    private static final long UNLIMITED = 1L << 48;
    private static final Pattern SIZE = Pattern.compile("([0-9]+)([kmgt]?)");

    /** A bad value is no {@code DeviceException}, since the next device would then be tried, with no limit. */
    static HeapSettings fromProperties() {
        String max = System.getProperty(MAX_PROPERTY, "");
        return new HeapSettings(max.isBlank() ? UNLIMITED : parseSize(max), TestSwitches.stressesHeap());
    }

    /** As for {@code -Xmx}. */
    private static long parseSize(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new IllegalArgumentException(MAX_PROPERTY + " is \"" + text
                    + "\", which is no size. Give a whole number of bytes, or one with k, m, g or t, such as 512m");
        }
        int shift = size.group(2).isEmpty() ? 0 : 10 * ("kmgt".indexOf(size.group(2)) + 1);
        long bytes = new BigInteger(size.group(1))
                .shiftLeft(shift)
                .min(BigInteger.valueOf(UNLIMITED))
                .longValue();
        if (bytes < LEAST_BYTES) {
            throw new IllegalArgumentException(MAX_PROPERTY + " is \"" + text + "\", and must be at least 1m");
        }
        return bytes & -NativeDevice.ALIGNMENT;
    }
}
