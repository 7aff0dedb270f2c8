package dev.sassafras.internal.jni;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.DeviceException;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests what JNI adds to the native library, whose own tests cover both kinds of device. */
class NativeDeviceTest {
    private final NativeDevice device = NativeDevice.openCpu();
    private final DeviceStream stream = device.openStream();

    @AfterEach
    void close() {
        stream.close();
        device.close();
    }

    @ParameterizedTest
    @CsvSource({"boolean, 1", "byte, 1", "char, 2", "short, 2", "int, 4", "float, 4", "long, 8", "double, 8"})
    void arraysOfEachTypeTravelWhole(Class<?> element, int width) {
        int length = (5 << 20) / width + 3;
        byte[] bytes = new byte[length * width];
        Random random = new Random(width);
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) random.nextInt(2);
        }
        Object array = Array.newInstance(element, length);
        stream.downloadArray(array, upload(bytes, bytes.length));

        byte[] back = new byte[bytes.length];
        stream.downloadArray(back, upload(array, bytes.length));
        assertArrayEquals(bytes, back);
    }

    @Test
    void writeBackKeepsWhatTheHostWroteMeanwhile() {
        int[] changed = new Random(1).ints(3_000_001, 0, 2).toArray();
        long bytes = 4L * changed.length;
        long snapshot = device.allocate(bytes);
        stream.zero(snapshot, bytes);
        int[] host = new int[changed.length];
        Arrays.fill(host, 7);

        long moved = stream.writeBackArray(host, upload(changed, bytes), snapshot, 0, host.length);

        assertArrayEquals(
                Arrays.stream(changed).map(value -> value == 0 ? 7 : 1).toArray(), host);
        assertTrue(moved > bytes / 2 && moved <= bytes, moved + " bytes moved");
    }

    @Test
    void copiesPassThroughStagingMemory() {
        long[] values = {1, -2, Long.MIN_VALUE};
        long staging = device.allocateStaging(24);
        long first = device.allocate(24);
        long second = device.allocate(24);
        stream.download(staging, upload(values, 24), 24);
        stream.upload(first, staging, 24);
        stream.copy(second, first, 24);
        assertTrue(stream.await(Long.MAX_VALUE));

        long[] back = new long[3];
        stream.downloadArray(back, second);
        assertArrayEquals(values, back);
    }

    @Test
    void tooMuchMemoryGivesZero() {
        assertEquals(0, device.allocate(device.info().memoryBytes() + 1));
        assertEquals(0, device.allocateStaging(Long.MAX_VALUE));
        assertThrows(DeviceException.class, () -> device.allocate(-1));
    }

    @Test
    void memoryOutlivesItsDeviceUntilTheStreamsClose() {
        long address = upload(new int[] {5}, 4);
        device.close();
        device.free(address);
        int[] back = new int[1];
        stream.downloadArray(back, address);
        assertEquals(5, back[0]);

        stream.close();
        assertEquals("the stream is closed", refusal(stream::finish));
        assertEquals("the device is closed", refusal(device::openStream));
    }

    @Test
    void anAbsentGpuIsRefusedWithTheCause() {
        String cause = refusal(() -> NativeDevice.openGpu(999));
        assertTrue(cause.contains("no GPU 999") || cause.contains("NVIDIA driver"), cause);
    }

    private long upload(Object array, long bytes) {
        long address = device.allocate(bytes);
        stream.uploadArray(address, array);
        return address;
    }

    private static String refusal(Runnable call) {
        return assertThrows(DeviceException.class, call::run).getMessage();
    }
}
