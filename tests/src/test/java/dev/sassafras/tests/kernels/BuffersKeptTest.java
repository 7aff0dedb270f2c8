package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Memories.contents;
import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.IndexKernel;
import dev.sassafras.Resident;
import dev.sassafras.tests.HandingBack;
import dev.sassafras.tests.Kept;
import dev.sassafras.tests.Memories;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Buffers that stay on the device, and indices that the JVM runs on buffers. */
class BuffersKeptTest extends HandingBack {
    private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    private static IndexKernel adding(IntBuffer from, IntBuffer to, int first) {
        return i -> to.put(first + i, to.get(first + i) + from.get(i));
    }

    @OnEveryDevice
    void anyViewOfKeptMemoryUsesTheDevicesCopy(Device device) {
        for (Memories kind : Memories.values()) {
            for (int count : new int[] {50, 2000, N}) {
                assertSameAsJava(device, on -> {
                    ByteBuffer all = kind.noise(12 * count);
                    IntBuffer in = kind.noise(4 * count).asReadOnlyBuffer().asIntBuffer();
                    IntBuffer ints = all.asIntBuffer();
                    List<byte[]> stages = new ArrayList<>();
                    try (Kept kept = on.keep(List.of(ints.slice(1, count), in, all))) {
                        for (int step = 0; step < 6; step++) {
                            on.forEach(count, adding(in, ints, count));
                            on.forEach(count, adding(ints.slice(count, count), ints.slice(2 * count, count), 0));
                        }
                        kept.download(all);
                        stages.add(contents(all));
                        all.put(4 * count + 1, (byte) 9);
                        kept.upload(all);
                        on.forEach(count, adding(in, ints, count));
                        if (all.isDirect()) {
                            // No kernel has touched it, so it needs no upload.
                            all.put(0, (byte) 7);
                        }
                    }
                    return List.of(stages, contents(all));
                });
            }
        }
    }

    record Layer(ShortBuffer weights, float[] sums) {}

    @OnCompiledDevices
    void slicesOfAFileAreKeptWithoutTheRestAndDoNotMoveAgain(Device device) {
        ByteBuffer file = Memories.MAPPED.noise(8 * N).asReadOnlyBuffer();
        Layer layer =
                new Layer(file.slice(6, 2 * N).order(ByteOrder.LITTLE_ENDIAN).asShortBuffer(), new float[N / 100]);
        IndexKernel summing = row -> {
            for (int k = 0; k < 100; k++) {
                layer.sums[row] += layer.weights.get(row * 100 + k);
            }
        };
        IntStream.range(0, N / 100).forEach(summing::run);
        float[] once = layer.sums.clone();
        try (Resident first = device.keep(layer);
                Resident second = device.keep(file.slice(6 + 2 * N, 100))) {
            assertTrue(device.forEach(N / 100, summing).bytesUploaded() < 1000);
            first.download();
            second.download();
        }
        assertEquals(2 * once[7], layer.sums[7]);
    }

    @OnCompiledDevices
    void aForgottenUploadIsReported(Device device) {
        ByteBuffer all = Memories.DIRECT.noise(400);
        IntBuffer ints = all.asIntBuffer();
        try (Resident kept = device.keep(ints)) {
            all.putInt(8, 1);
            String message = assertThrows(DeviceException.class, () -> device.forEach(50, adding(ints, ints, 50)))
                    .getMessage();
            assertTrue(message.contains("has not uploaded"), message);
            kept.upload();
            device.forEach(50, adding(ints, ints, 50));
        }
    }

    @OnCompiledDevices
    void memoryIsKeptWholeAndOnce(Device device) {
        IntBuffer ints = Memories.DIRECT.noise(400).asIntBuffer();
        try (Resident kept = device.keep(ints.slice(10, 50))) {
            String part = assertThrows(DeviceException.class, () -> device.forEach(5, adding(ints, ints, 50)))
                    .getMessage();
            assertTrue(part.contains("Only a part"), part);
            String twice = assertThrows(DeviceException.class, () -> device.keep(ints.slice(20, 5)))
                    .getMessage();
            assertTrue(twice.contains("another Resident"), twice);
            kept.download();
        }
        device.forEach(5, adding(ints, ints, 50));
    }

    @OnEveryDevice
    void aKeptObjectTakesTheViewsThatAKernelMakes(Device device) {
        assertSameAsJava(device, on -> {
            ByteBuffer all = Memories.DIRECT.noise(400);
            IntBuffer ints = all.asIntBuffer();
            IntBuffer[] parts = new IntBuffer[10];
            try (Kept kept = on.keep(List.of(parts, ints))) {
                on.forEach(10, i -> parts[i] = ints.slice(10 * i, 10));
                on.forEach(10, i -> parts[i].put(3, parts[i].get(4) + i));
                kept.download(parts);
            }
            return List.of(contents(all), parts[9].get(3));
        });
    }

    @OnEveryDevice
    void eachIndexTakesEffectOnceThoughSomeAreHandedBack(Device device) {
        for (boolean isKept : new boolean[] {false, true}) {
            assertSameAsJava(device, on -> {
                ByteBuffer all = Memories.DIRECT.noise(4 * N);
                try (Kept kept = isKept ? on.keep(all) : Kept.NOTHING) {
                    IntBuffer ints = all.asIntBuffer();
                    for (int step = 0; step < 2; step++) {
                        on.forEach(N, i -> {
                            ints.put(i, ints.get(i) + 1);
                            if (i % 9973 == 5) {
                                ints.put(i, ints.get(i) * fromHost());
                            }
                        });
                    }
                    kept.download(all);
                }
                return contents(all);
            });
        }
    }

    @OnEveryDevice
    void atomicUpdatesAndOffsetsThatWrapAreLeftToTheJvm(Device device) {
        assertSameAsJava(device, on -> {
            ByteBuffer all = Memories.DIRECT.noise(400);
            int far = all.capacity() / 400 << 30;
            on.forEach(100, i -> all.putInt((far + i) * 4, all.getInt(4 * i) + i));
            on.forEach(1000, i -> {
                if (i % 3 == 0) {
                    INTS.getAndAdd(all, i % 7 * 4, i);
                }
            });
            return contents(all);
        });
    }
}
