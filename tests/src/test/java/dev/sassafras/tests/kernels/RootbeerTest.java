package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.trifort.rootbeer.runtime.RootbeerGpu.*;

import dev.sassafras.Device;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import dev.sassafras.tests.OnGpu;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.trifort.rootbeer.runtime.CacheConfig;
import org.trifort.rootbeer.runtime.Context;
import org.trifort.rootbeer.runtime.CudaErrorException;
import org.trifort.rootbeer.runtime.GpuDevice;
import org.trifort.rootbeer.runtime.GpuFuture;
import org.trifort.rootbeer.runtime.GpuStopwatch;
import org.trifort.rootbeer.runtime.Kernel;
import org.trifort.rootbeer.runtime.Rootbeer;
import org.trifort.rootbeer.runtime.RootbeerAtomicInt;
import org.trifort.rootbeer.runtime.StatsRow;
import org.trifort.rootbeer.runtime.ThreadConfig;
import org.trifort.rootbeer.runtime.util.Stopwatch;

/** Each member of Rootbeer's interface, on each device and in calls of {@code gpuMethod} on the host. */
class RootbeerTest {
    private static final int SHARED_BYTES = 40 << 10;

    /** Runs the test with the device as Rootbeer's first. */
    private static void on(Device device, Runnable test) {
        String before = System.setProperty("sassafras.device", device.name());
        try {
            test.run();
        } finally {
            if (before == null) {
                System.clearProperty("sassafras.device");
            } else {
                System.setProperty("sassafras.device", before);
            }
        }
    }

    private static void run(Device device, Kernel template, ThreadConfig config) {
        on(device, () -> {
            try (Context context = new Rootbeer().createDefaultContext()) {
                context.setKernel(template);
                context.setThreadConfig(config);
                context.buildState();
                context.run();
            }
        });
    }

    private static List<Kernel> items(int count, IntFunction<Kernel> maker) {
        return new ArrayList<>(IntStream.range(0, count).mapToObj(maker).toList());
    }

    private record Coordinates(long[][] seen) implements Kernel {
        @Override
        public void gpuMethod() {
            syncthreads();
            seen[getThreadId()] = new long[] {
                getBlockIdxx(),
                getBlockIdxy(),
                getThreadIdxx(),
                getThreadIdxy(),
                getThreadIdxz(),
                getGridDimx(),
                getGridDimy(),
                getBlockDimx(),
                getBlockDimy(),
                getBlockDimz(),
                isOnGpu() ? 1 : 0
            };
        }
    }

    /** For 3 by 2 blocks of 5 by 4 by 3 threads. */
    private static long[] coordinatesOf(int id) {
        return new long[] {id / 120, id / 60 % 2, id / 12 % 5, id / 3 % 4, id % 3, 3, 2, 5, 4, 3, 1};
    }

    @OnEveryDevice
    void idsRunZFastestAndThoseFromNumThreadsOnExit(Device device) {
        long[][] expected = new long[360][];
        Arrays.setAll(expected, id -> id < 277 ? coordinatesOf(id) : null);
        Coordinates kernel = new Coordinates(new long[360][]);
        run(device, kernel, new ThreadConfig(5, 4, 3, 3, 2, 277));
        assertArrayEquals(expected, kernel.seen);
    }

    @OnCompiledDevices
    void aContextThatRunsAgainFindsItsPlan(Device device) {
        on(device, () -> {
            try (Context context = new Rootbeer().createDefaultContext()) {
                Coordinates kernel = new Coordinates(new long[360][]);
                context.setKernel(kernel);
                context.setThreadConfig(5, 4, 3, 3, 2, 360);
                context.run();
                Arrays.fill(kernel.seen, null);
                Mechanism.PLAN_FOUND.takeFired();
                context.run();
                assertTrue(Mechanism.PLAN_FOUND.takeFired());
                assertArrayEquals(coordinatesOf(359), kernel.seen[359]);
            }
        });
    }

    @OnEveryDevice
    void theShortFormsOfAShapeFillInOnes(Device device) {
        on(device, () -> {
            Coordinates kernel = new Coordinates(new long[360][]);
            Context context = new Rootbeer().createDefaultContext();
            context.setKernel(kernel);
            context.setThreadConfig(7, Integer.MAX_VALUE, 20);
            context.run();
            assertArrayEquals(new long[] {2, 0, 5, 0, 0, Integer.MAX_VALUE, 1, 7, 1, 1, 1}, kernel.seen[19]);
            context.setThreadConfig(2, 3, 4, 5, 120);
            context.run();
            assertArrayEquals(new long[] {3, 4, 1, 2, 0, 4, 5, 2, 3, 1, 1}, kernel.seen[119]);
            context.setThreadConfig(5, 4, 3, 3, 2, 360);
            context.run();
            assertArrayEquals(coordinatesOf(359), kernel.seen[359]);
        });
    }

    @Test
    void theHostGetsWhatWasSet() {
        assertFalse(isOnGpu());
        setIsOnGpu(true);
        setGridDimx(3);
        setGridDimy(2);
        setBlockDimx(5);
        setBlockDimy(4);
        setBlockDimz(3);
        setBlockIdxx(2);
        setBlockIdxy(1);
        setThreadIdxx(4);
        setThreadIdxy(3);
        setThreadIdxz(2);
        Coordinates kernel = new Coordinates(new long[360][]);
        kernel.gpuMethod();
        setIsOnGpu(false);
        assertArrayEquals(coordinatesOf(359), kernel.seen[359]);
        assertEquals(List.of(0, 1), List.of(syncthreadsCount(0), syncthreadsCount(-7)));
    }

    /** Each thread fills its own 31 bytes, so every type falls on every alignment, and reads the next thread's. */
    private record Packing(int threads, long[][] read, byte[] bytes) implements Kernel {
        static final int STRIDE = 31;

        @Override
        public void gpuMethod() {
            write(getThreadId());
            syncthreads();
            read((getThreadId() + 1) % threads);
        }

        static long bits(int thread) {
            return 0x9e3779b97f4a7c15L * (thread + 1);
        }

        void write(int thread) {
            int at = thread * STRIDE;
            setSharedByte(at, (byte) bits(thread));
            setSharedChar(at + 1, (char) bits(thread));
            setSharedBoolean(at + 3, thread % 3 == 0);
            setSharedShort(at + 4, (short) bits(thread));
            setSharedInteger(at + 6, (int) bits(thread));
            setSharedLong(at + 10, bits(thread));
            setSharedFloat(at + 18, thread / -7f);
            setSharedDouble(at + 22, thread / -7.0);
        }

        void read(int thread) {
            int at = thread * STRIDE;
            read[thread] = new long[] {
                getSharedByte(at),
                getSharedChar(at + 1),
                getSharedBoolean(at + 3) ? 1 : 0,
                getSharedShort(at + 4),
                getSharedInteger(at + 6),
                getSharedLong(at + 10),
                Float.floatToIntBits(getSharedFloat(at + 18)),
                Double.doubleToLongBits(getSharedDouble(at + 22))
            };
            for (int i = at; i < at + STRIDE - 1; i++) {
                bytes[i] = getSharedByte(i);
            }
        }

        void check() {
            ByteBuffer buffer = ByteBuffer.allocate(bytes.length).order(ByteOrder.LITTLE_ENDIAN);
            for (int thread = 0; thread < threads; thread++) {
                long bits = bits(thread);
                byte flag = (byte) (thread % 3 == 0 ? 1 : 0);
                buffer.put((byte) bits).putChar((char) bits).put(flag).putShort((short) bits);
                buffer.putInt((int) bits).putLong(bits).putFloat(thread / -7f).putDouble(thread / -7.0);
                buffer.put((byte) 0);
                long[] values = {
                    (byte) bits,
                    (char) bits,
                    flag,
                    (short) bits,
                    (int) bits,
                    bits,
                    Float.floatToIntBits(thread / -7f),
                    Double.doubleToLongBits(thread / -7.0)
                };
                assertArrayEquals(values, read[thread]);
            }
            assertArrayEquals(buffer.array(), bytes);
        }

        static Packing of(int threads) {
            return new Packing(threads, new long[threads][], new byte[threads * STRIDE]);
        }
    }

    @OnEveryDevice
    void sharedMemoryIsLittleEndianAtAnyOffset(Device device) {
        Packing kernel = Packing.of(70);
        run(device, kernel, new ThreadConfig(70, 1, 70));
        kernel.check();
    }

    @Test
    void theHostsSharedMemoryIsOneBuffer() {
        Packing kernel = Packing.of(9);
        IntStream.range(0, 9).forEach(kernel::write);
        IntStream.range(0, 9).forEach(kernel::read);
        kernel.check();
        setSharedObject(SHARED_BYTES - 4, kernel);
        assertSame(kernel, getSharedObject(SHARED_BYTES - 4));
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> getSharedLong(SHARED_BYTES - 7));
    }

    private static final class Neighbour implements Kernel {
        int offset;
        int number;
        Object got;
        int votes;
        long ref;

        @Override
        public void gpuMethod() {
            int x = getThreadIdxx();
            setSharedObject(offset + 41 * x, x % 3 == 0 ? null : x % 3 == 1 ? this : new int[] {number});
            votes = syncthreadsCount(number % 5) + 1000 * syncthreadsCount(1);
            got = getSharedObject(offset + 41 * (x ^ 1));
            ref = getRef(this) + getRef(null);
        }
    }

    @OnEveryDevice
    void itemsShareObjectsAndCountVotesInBlocksOf256(Device device) {
        List<Kernel> items = items(300, i -> {
            Neighbour item = new Neighbour();
            item.number = i;
            return item;
        });
        on(device, () -> new Rootbeer().run(items));
        for (int i = 0; i < items.size(); i++) {
            Neighbour item = (Neighbour) items.get(i);
            assertEquals(i < 256 ? 256_204 : 44_036, item.votes);
            switch ((i ^ 1) % 256 % 3) {
                case 0 -> assertSame(null, item.got);
                case 1 -> assertSame(items.get(i ^ 1), item.got);
                default -> assertArrayEquals(new int[] {i ^ 1}, (int[]) item.got);
            }
            assertNotEquals(((Neighbour) items.get(i ^ 1)).ref, item.ref);
        }
        for (int offset : new int[] {-1, SHARED_BYTES - 3}) {
            Neighbour outside = new Neighbour();
            outside.offset = offset;
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> run(device, outside, new ThreadConfig(1, 1, 1)));
        }
    }

    private static final class Updates implements Kernel {
        final int[] ints = {0, 0, 500, 0, -1, 0, 0, -1, 0};
        final long[] longs = {0, -1};
        final float[] floats = {0, -1};
        final double[] doubles = {0};
        final RootbeerAtomicInt counter = new RootbeerAtomicInt();
        /** For each kind of update, the old value that each thread got. */
        final long[][] olds = new long[7][100];

        @Override
        public void gpuMethod() {
            update(getThreadId());
        }

        void update(int id) {
            atomicAddGlobal(ints, 0, id);
            atomicAddGlobal(longs, 0, 1L << 40);
            atomicAddGlobal(floats, 0, 0.5f);
            threadfence();
            olds[0][id] = (long) atomicAddGlobal(doubles, 0, 1.0);
            olds[1][id] = -atomicSubGlobal(ints, 1, 1);
            olds[2][id] = counter.atomicAdd(1);
            threadfenceBlock();
            atomicMinGlobal(ints, 2, id + 3);
            atomicMaxGlobal(ints, 3, id);
            atomicAndGlobal(ints, 4, ~(1 << id % 8));
            atomicOrGlobal(ints, 5, 1 << id % 8);
            atomicXorGlobal(ints, 6, id + 1);
            threadfenceSystem();
            olds[3][id] = atomicExchGlobal(ints, 7, id);
            olds[4][id] = atomicExchGlobal(longs, 1, id);
            olds[5][id] = (long) atomicExchGlobal(floats, 1, id);
            int old = 0;
            for (int seen; (seen = atomicCASGlobal(ints, 8, old, old + 1)) != old; ) {
                old = seen;
            }
            olds[6][id] = old;
        }

        void check() {
            assertArrayEquals(new int[] {4950, -100, 3, 99, -256, 255, 100}, Arrays.copyOf(ints, 7));
            assertEquals(
                    List.of(100L << 40, 50f, 100.0, "100"), List.of(longs[0], floats[0], doubles[0], "" + counter));
            long[] lasts = {100, 100, 100, ints[7], longs[1], (long) floats[1], ints[8]};
            for (int kind = 0; kind < olds.length; kind++) {
                long[] values = Arrays.copyOf(olds[kind], 101);
                values[100] = lasts[kind];
                Arrays.sort(values);
                int first = kind >= 3 && kind <= 5 ? -1 : 0;
                assertArrayEquals(
                        IntStream.rangeClosed(first, first + 100).asLongStream().toArray(), values, "kind " + kind);
            }
        }
    }

    @OnEveryDevice
    void atomicUpdatesLoseNothingAndGiveTheOldValue(Device device) {
        Updates kernel = new Updates();
        run(device, kernel, new ThreadConfig(40, 3, 100));
        kernel.check();
    }

    @Test
    void atomicUpdatesWorkOnTheHost() {
        Updates kernel = new Updates();
        IntStream.range(0, 100).parallel().forEach(kernel::update);
        kernel.check();
    }

    private enum Colour {
        RED,
        GREEN
    }

    private static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;
        final int id;

        Refusal(int id) {
            this.id = id;
        }
    }

    private static final class Step implements Kernel {
        static int increment = 1;
        static Colour lastColour;
        int value;
        int failsFrom = Integer.MAX_VALUE;

        @Override
        public void gpuMethod() {
            value += increment;
            lastColour = Colour.GREEN;
            if (getThreadId() >= failsFrom) {
                throw new Refusal(getThreadId());
            }
        }
    }

    private static final class Timed implements Kernel {
        double sine = 0.5;
        long cycles;

        @Override
        public void gpuMethod() {
            GpuStopwatch watch = new GpuStopwatch();
            watch.start();
            sine = sin(sine);
            threadfence();
            watch.stop();
            cycles = watch.getTime();
        }
    }

    @OnEveryDevice
    void aLongListOfMixedClassesRunsEachItemsOwnCodeWithTheStatics(Device device) {
        List<Kernel> items = items(9000, i -> i % 1000 == 999 ? new Timed() : new Step());
        Step.increment = 7;
        Step.lastColour = Colour.RED;
        on(device, () -> new Rootbeer().run(items));
        Step.increment = 1;
        assertSame(Colour.GREEN, Step.lastColour);
        for (Kernel item : items) {
            if (item instanceof Timed timed) {
                assertEquals(Math.sin(0.5), timed.sine, Math.ulp(0.5));
                assertTrue(timed.cycles > 0);
            } else {
                assertEquals(7, ((Step) item).value);
            }
        }
    }

    @OnCompiledDevices
    void theLowestIdsExceptionIsThrownAsItselfAndNothingIsWrittenBack(Device device) {
        for (int first : new int[] {1, 17, 1030, 5000}) {
            Step kernel = new Step();
            kernel.failsFrom = first;
            ThreadConfig config = new ThreadConfig(32, 16, 2, 40, 30, Integer.MAX_VALUE);
            assertEquals(first, assertThrows(Refusal.class, () -> run(device, kernel, config)).id);
            assertEquals(0, kernel.value);
        }
    }

    @OnEveryDevice
    void aContextRunsInOrderFromAnyThreadBesideAnother(Device device) {
        on(device, () -> {
            GpuDevice gpu = new Rootbeer().getDevices().get(0);
            Context one = gpu.createContext();
            Context other = gpu.createContext(1 << 20);
            Step template = new Step();
            List<Kernel> items = items(10, i -> new Step());
            one.setKernel(template);
            one.setThreadConfig(1, 1, 1);
            other.setUsingHandles(true);
            other.setMemorySize(1);
            other.setCacheConfig(CacheConfig.PREFER_SHARED);
            other.useCheckedMemory();
            other.setThreadConfig(4, 3, 12);
            List<GpuFuture> futures = new ArrayList<>();
            for (int i = 0; i < 5; i++) {
                Collections.addAll(futures, one.runAsync(), other.runAsync(items));
            }
            CompletableFuture.runAsync(one::run).join();
            other.run(items);
            assertEquals(List.of(6, 6), List.of(template.value, ((Step) items.get(9)).value));
            futures.forEach(GpuFuture::take);

            template.failsFrom = 0;
            assertThrows(Refusal.class, one.runAsync()::take);
            assertSame(gpu, one.getDevice());
            other.runAsync(items);
            other.close();
            assertEquals(7, ((Step) items.get(0)).value);
            assertThrows(IllegalStateException.class, () -> other.run(items));
        });
    }

    @OnEveryDevice
    void theMethodsOfRootbeer11RunAndKeepAListOfStatistics(Device device) {
        on(device, () -> {
            Rootbeer rootbeer = new Rootbeer();
            Context context = rootbeer.createDefaultContext();
            context.init();
            context.init(1 << 20);
            Step step = new Step();
            List<Kernel> items = List.of(step);
            ThreadConfig config = new ThreadConfig(3, 2, 1);
            rootbeer.run(step, config);
            rootbeer.run(items, config);
            rootbeer.run(items, context);
            rootbeer.run(step, config, context);
            rootbeer.run(items, config, context);
            context.run(step, config);
            context.run(items, config);
            assertEquals(7, step.value);
            assertEquals(List.of(3, 2), List.of(config.getBlockShapeX(), config.getGridShapeX()));
            List<StatsRow> rows = context.getStats();
            assertEquals(
                    List.of("1x256", "2x3", "2x3", "2x3", "2x3"),
                    rows.stream()
                            .map(row -> row.getNumBlocks() + "x" + row.getNumThreads())
                            .toList());
            assertEquals(context.getRequiredMemory(), context.size());
        });
    }

    @OnCompiledDevices
    void statisticsAddUp(Device device) {
        on(device, () -> {
            Context context = new Rootbeer().createDefaultContext();
            assertEquals(0, context.getStats().getOverallTime());
            Stopwatch watch = new Stopwatch();
            watch.start();
            context.run(items(200_000, i -> new Step()));
            watch.stop();
            StatsRow row = context.getStats();
            long driver =
                    row.getDriverMemcopyToDeviceTime() + row.getDriverExecTime() + row.getDriverMemcopyFromDeviceTime();
            assertEquals(List.of(driver, driver), List.of(row.getTotalDriverExecutionTime(), row.getExecutionTime()));
            long parts = row.getSerializationTime() + driver + row.getDeserializationTime();
            assertTrue(0 < parts && parts <= row.getOverallTime(), row::toString);
            assertTrue(row.getOverallTime() <= watch.elapsedTimeMillis());
            assertTrue(context.getRequiredMemory() > 200_000 * 8);
            long first = watch.elapsedTimeMillis();
            watch.start();
            watch.stop();
            assertEquals((first + watch.elapsedTimeMillis()) / 2.0, watch.getAverageTime(), 1);
        });
    }

    @OnEveryDevice
    void whatCannotRunIsRefusedAndNoWorkIsNone(Device device) {
        CudaErrorException refusal =
                assertThrows(CudaErrorException.class, () -> run(device, new Step(), new ThreadConfig(2048, 1, 2048)));
        assertTrue(refusal.getMessage().contains("1024") && refusal.getError() != 0, refusal::toString);
        assertEquals("why", new CudaErrorException("why").getMessage());
        on(device, () -> {
            Rootbeer rootbeer = new Rootbeer();
            assertThrows(IllegalStateException.class, rootbeer.createDefaultContext()::run);
            assertThrows(NullPointerException.class, () -> rootbeer.run(items(2, i -> i == 0 ? new Step() : null)));
            rootbeer.run(List.of());
        });
    }

    @OnEveryDevice
    void aDeviceDescribesItself(Device device) {
        on(device, () -> {
            Rootbeer rootbeer = new Rootbeer();
            GpuDevice gpu = rootbeer.getDevices().get(0);
            ThreadConfig c = rootbeer.getThreadConfig(items(513, i -> null), gpu);
            assertEquals(
                    List.of(256, 1, 1, 3, 1, 513),
                    List.of(
                            c.getThreadCountX(),
                            c.getThreadCountY(),
                            c.getThreadCountZ(),
                            c.getBlockCountX(),
                            c.getBlockCountY(),
                            c.getNumThreads()));
            assertEquals(
                    List.of(GpuDevice.DEVICE_TYPE_CUDA, 0, 0, 32, 1024, 48 << 10),
                    List.of(
                            gpu.getDeviceType(),
                            gpu.getDeviceId(),
                            gpu.getPatchVersion(),
                            gpu.getWarpSize(),
                            gpu.getMaxThreadsPerBlock(),
                            gpu.getMaxSharedMemoryPerBlock()));
            assertEquals(
                    List.of(1024, 1024, 64, Integer.MAX_VALUE, 65535, 65535),
                    List.of(
                            gpu.getMaxBlockDimX(),
                            gpu.getMaxBlockDimY(),
                            gpu.getMaxBlockDimZ(),
                            gpu.getMaxGridDimX(),
                            gpu.getMaxGridDimY(),
                            gpu.getMaxGridDimZ()));
            assertTrue(0 < gpu.getFreeGlobalMemoryBytes()
                    && gpu.getFreeGlobalMemoryBytes() < gpu.getTotalGlobalMemoryBytes());
            assertTrue(gpu.getMultiProcessorCount() > 0 && gpu.getMaxThreadsPerMultiprocessor() >= 1024);
            if (!device.name().startsWith("gpu")) {
                assertEquals(List.of(device.name(), true), List.of(gpu.getDeviceName(), gpu.getIntegrated()));
            }
        });
    }

    @OnGpu
    void aGpuGivesTheDriversFigures(Device device) {
        on(device, () -> {
            GpuDevice gpu = new Rootbeer().getDevices().get(0);
            String listed = Device.list().get(0).description();
            assertTrue(
                    listed.startsWith(gpu.getDeviceName() + ", sm_" + gpu.getMajorVersion() + gpu.getMinorVersion()));
            assertEquals(
                    List.of(65536, 65536, Integer.MAX_VALUE),
                    List.of(gpu.getMaxRegistersPerBlock(), gpu.getTotalConstantMemoryBytes(), gpu.getMaxPitch()));
            assertTrue(gpu.getClockRateHz() > 100_000 && gpu.getMemoryClockRateHz() > 100_000);
        });
    }
}
