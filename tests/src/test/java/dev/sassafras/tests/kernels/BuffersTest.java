package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Memories.contents;
import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.IndexKernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.Failure;
import dev.sassafras.tests.Memories;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.ShortBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** Buffers of every kind, and their views. */
class BuffersTest {
    /** Enough ints to have a transfer of their own. */
    private static final int LARGE = 100_003;

    private static IndexKernel adding(IntBuffer from, IntBuffer to, int first) {
        return i -> to.put(first + i, from.get(first + i) + i);
    }

    /** Of 27 bytes each, so that they lie at every alignment. */
    private static IndexKernel packing(ByteBuffer records) {
        return i -> {
            int at = 27 * i;
            records.put(at, (byte) (records.get(at + 5) + i));
            records.putShort(at + 1, (short) (records.getShort(at + 2) >> 3));
            records.putChar(at + 3, (char) (records.getChar(at) >> 3));
            records.putInt(at + 5, records.getInt(at + 6) * 31);
            records.putLong(at + 9, records.getLong(at + 1) + records.getInt(at + 9));
            records.putDouble(at + 19, records.getDouble(at + 19) / 4);
        };
    }

    private static IndexKernel scaling(ByteBuffer floats, int first) {
        return i -> floats.putFloat((first + i) * Float.BYTES, floats.getFloat(4 * (first + i)) / 2);
    }

    @OnEveryDevice
    void everyKindGetsAndPuts(Device device) {
        for (Memories kind : Memories.values()) {
            for (int count : new int[] {1, 77, LARGE}) {
                assertSameAsJava(device, on -> {
                    ByteBuffer in = kind.noise(4 * count + 3);
                    ByteBuffer out = kind.noise(27 * count);
                    on.forEach(count, scaling(in, 0));
                    on.forEach(count, adding(in.asReadOnlyBuffer().asIntBuffer(), out.asIntBuffer(), 0));
                    on.forEach(count, packing(out));
                    return List.of(contents(in), contents(out));
                });
            }
        }
    }

    @OnEveryDevice
    void viewsOfOneMemorySeeEachOthersStores(Device device) {
        for (Memories kind : Memories.values()) {
            for (int shift : new int[] {0, 1, 4, 8}) {
                assertSameAsJava(device, on -> {
                    ByteBuffer all = kind.noise(32 * 100 + 8);
                    IntBuffer ints = all.asIntBuffer();
                    IntBuffer shifted =
                            all.slice(shift, 32 * 100).order(all.order()).asIntBuffer();
                    ShortBuffer shorts = all.asShortBuffer();
                    long[] sums = new long[100];
                    on.forEach(sums.length, i -> {
                        for (int k = 0; k < 5; k++) {
                            ints.put(8 * i + 2, ints.get(8 * i + 2) + shifted.get(8 * i) + k);
                            shifted.put(8 * i, shorts.get(16 * i + 4) ^ shifted.get(8 * i + 1));
                            sums[i] += shorts.get(16 * i + 2);
                        }
                    });
                    return List.of(contents(all), sums);
                });
            }
        }
    }

    @OnEveryDevice
    void aHeapBufferIsItsArray(Device device) {
        assertSameAsJava(device, on -> {
            float[] values = new float[400];
            FloatBuffer view = FloatBuffer.wrap(values).slice(2, 398);
            on.forEach(100, i -> {
                values[4 * i + 2] = i;
                view.put(4 * i, view.get(4 * i) + 1);
                values[4 * i + 3] = values[4 * i + 2];
            });
            return values;
        });
    }

    @OnEveryDevice
    void failuresAreTheJdksAndStoreNothing(Device device) {
        for (Memories kind : Memories.values()) {
            assertSameAsJava(device, on -> {
                ByteBuffer bytes = kind.noise(4 * LARGE);
                IntBuffer ints = bytes.asIntBuffer();
                IntBuffer in = kind.noise(4 * LARGE).asIntBuffer();
                List<Failure> failures = List.of(
                        on.failure(() -> on.forEach(LARGE + 1, adding(in, ints, 0))),
                        on.failure(() -> on.forEach(9, adding(in, ints, -1))),
                        on.failure(
                                () -> on.forEach(9, adding(in, ints.duplicate().limit(8), 0))),
                        on.failure(() -> on.forEach(9, adding(in, ints.asReadOnlyBuffer(), 0))),
                        on.failure(() -> on.forEach(9, adding(null, ints, 0))),
                        on.failure(() -> on.forEach(9, adding(in, IntBuffer.allocate(0), 0))),
                        on.failure(() -> on.forEach(9, scaling(bytes.slice(0, 35), 0))),
                        on.failure(() -> on.forEach(9, scaling(ByteBuffer.allocateDirect(0), 0))),
                        on.failure(() -> on.forEach(2, packing(bytes.slice(0, 53)))));
                if (on.isAllOrNothing()) {
                    assertArrayEquals(contents(kind.noise(4 * LARGE)), contents(bytes));
                }
                // JDK 17 gives a message only once it has compiled the call.
                return failures.stream()
                        .map(failure -> failure.thrown().getClass() + failure.line())
                        .toList();
            });
        }
    }

    @OnEveryDevice
    void aKernelCatchesThem(Device device) {
        for (Memories kind : Memories.values()) {
            assertSameAsJava(device, on -> {
                ByteBuffer bytes = kind.noise(40);
                ByteBuffer[] both = {bytes, bytes.asReadOnlyBuffer()};
                List<String> results = on.map(14, i -> {
                    try {
                        return "" + both[i % 2].putInt(4 * i - 8, i).getShort(4 * i - 7);
                    } catch (IndexOutOfBoundsException | ReadOnlyBufferException e) {
                        return e.toString();
                    }
                });
                return List.of(results, contents(bytes));
            });
        }
    }

    @OnEveryDevice
    void aKernelMakesViewsAndCopiesInBulk(Device device) {
        for (Memories kind : Memories.values()) {
            assertSameAsJava(device, on -> {
                ByteBuffer all = kind.noise(64 * 20);
                List<ByteBuffer> rows = on.map(20, i -> {
                    ByteBuffer row = all.slice(64 * i, 64).order(all.order());
                    int[] ints = new int[9];
                    row.position(i % 5).asIntBuffer().get(ints);
                    row.putLong(ints[8])
                            .putShort(row.getShort())
                            .put(row.duplicate().position(40));
                    row.asFloatBuffer().put(0, row.mismatch(row.slice(1, 30)));
                    return row.position(i).compact();
                });
                rows.get(3).put(0, (byte) 5);
                return List.of(
                        contents(all),
                        rows.stream()
                                .map(row -> row.position() + " " + row.isDirect())
                                .toList());
            });
        }
    }

    record Column(String name, CharBuffer letters) {}

    @OnEveryDevice
    void itemsHaveBuffersOfTheirOwn(Device device) {
        assertSameAsJava(device, on -> {
            ByteBuffer all = Memories.DIRECT.noise(20_000 * 4);
            List<Column> columns = new ArrayList<>(List.of(new Column("text", CharBuffer.wrap("ab"))));
            for (int k = 0; k < 20_000; k++) {
                columns.add(new Column("" + k, all.slice(4 * k, 4).asCharBuffer()));
            }
            List<Integer> sums = on.map(columns, column -> column.letters.get() + 7 * column.letters.get(1));
            return List.of(
                    sums,
                    columns.stream().map(column -> column.letters.position()).toList());
        });
    }

    @OnCompiledDevices
    void onlyWhatIsTouchedMoves(Device device) {
        ByteBuffer in = Memories.MAPPED.noise(40 * LARGE);
        ByteBuffer out = Memories.BIG_ENDIAN.noise(40 * LARGE);
        LaunchStats copied = device.forEach(LARGE, adding(in.asIntBuffer(), out.asIntBuffer(), 3 * LARGE));
        assertEquals(1, copied.bytesUploaded() / (4.0 * LARGE), 0.02);
        assertEquals(1, copied.bytesDownloaded() / (4.0 * LARGE), 0.02);
        LaunchStats scaled = device.forEach(LARGE, scaling(in, 5 * LARGE));
        assertEquals(1, scaled.bytesUploaded() / (4.0 * LARGE), 0.02);
        assertEquals(1, scaled.bytesDownloaded() / (4.0 * LARGE), 0.02);
    }

    @OnCompiledDevices
    void aFileThatIsCutShortFailsTheLaunchAndNotTheProcess(Device device, @TempDir Path folder) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(folder.resolve("ints").toFile(), "rw")) {
            IntBuffer in =
                    file.getChannel().map(MapMode.READ_WRITE, 0, 4 * LARGE).asIntBuffer();
            IntBuffer out = IntBuffer.allocate(LARGE);
            file.setLength(2 * LARGE);
            device.forEach(LARGE / 2, adding(in, out, 0));
            String message = assertThrows(DeviceException.class, () -> device.forEach(LARGE, adding(in, out, 0)))
                    .getMessage();
            assertTrue(message.contains("cut short"), message);
        }
    }

    @OnEveryDevice
    void repeatedLaunchesFollowTheirBuffers(Device device) {
        assertSameAsJava(device, on -> {
            List<ByteBuffer> all = List.of(
                    Memories.DIRECT.noise(800),
                    Memories.DIRECT.noise(800),
                    Memories.HEAP.noise(800),
                    Memories.HEAP.noise(800));
            for (int step = 0; step < 96; step++) {
                ByteBuffer from = all.get(step / 3 % 4);
                ByteBuffer to = all.get(step / 12 % 4).slice(step / 48 * 400, 400);
                from.put(step, (byte) step);
                on.forEach(
                        100,
                        adding(
                                from.asIntBuffer(),
                                to.order(step % 2 == 0 ? ByteOrder.BIG_ENDIAN : from.order())
                                        .asIntBuffer(),
                                0));
            }
            return all.stream().map(Memories::contents).toList();
        });
    }

    @OnCompiledDevices
    void severalDevicesShareABuffer(String name) {
        for (int shift : new int[] {0, 4 * LARGE}) {
            try (Device several = Device.open(name + ",cpu,cpu")) {
                assertSameAsJava(several, on -> {
                    ByteBuffer all = Memories.DIRECT.noise(8 * LARGE);
                    on.forEach(LARGE, scaling(all, 7));
                    on.forEach(
                            LARGE,
                            adding(
                                    all.asIntBuffer(),
                                    all.slice(shift, 4 * LARGE).asIntBuffer(),
                                    0));
                    on.forEach(LARGE / 4, packing(all));
                    return contents(all);
                });
            }
        }
    }

    @OnEveryDevice
    void aMonitorGuardsABuffer(Device device) {
        ByteBuffer counts = ByteBuffer.allocateDirect(40);
        Object lock = new Object();
        IndexKernel counting = i -> {
            synchronized (lock) {
                counts.putInt(i % 10 * 4, counts.getInt(i % 10 * 4) + 1);
            }
        };
        IntStream.range(0, 8)
                .mapToObj(launch -> device.async(() -> device.forEach(1000, counting)))
                .toList()
                .forEach(CompletableFuture::join);
        assertEquals(800, counts.getInt(36));
    }

    @OnEveryDevice
    void rowsTimesAVectorAndAProduct(Device device) {
        int n = 160;
        for (Memories kind : List.of(Memories.DIRECT, Memories.BIG_ENDIAN, Memories.HEAP_SLICE)) {
            assertSameAsJava(device, on -> {
                ByteBuffer weights = kind.noise(n * n);
                ByteBuffer scales = kind.noise(2 * n * n);
                FloatBuffer a = kind.noise(4 * n * n).asFloatBuffer();
                FloatBuffer c = kind.noise(4 * n * n).asFloatBuffer();
                IntStream.range(0, n * n).forEach(k -> a.put(k, k % 91 / 7f));
                int[] sums = new int[n];
                on.forEach(n, row -> {
                    int sum = 0;
                    for (int k = 0; k < n; k++) {
                        sum += weights.get(row * n + k) * scales.getShort(2 * (row * n + k));
                    }
                    sums[row] = sum;
                });
                on.forEach(n, n, (x, y) -> {
                    float sum = 0;
                    for (int k = 0; k < n; k++) {
                        sum += a.get(y * n + k) * a.get(k * n + x);
                    }
                    c.put(y * n + x, sum);
                });
                float[] product = new float[n * n];
                c.get(product);
                return List.of(sums, product);
            });
        }
    }
}
