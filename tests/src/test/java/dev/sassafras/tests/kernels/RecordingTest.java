package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.IndexKernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.Recording;
import dev.sassafras.Resident;
import dev.sassafras.Shared;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.tests.Failure;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import dev.sassafras.tests.Snapshot;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A replay does what its launches would, whether or not they run as a chain. */
@SuppressWarnings("try") // Some need their Resident only to be closed.
class RecordingTest {
    private static final int N = 64;
    private static final int ROUNDS = 6;

    private static int bias;

    private static final class State {
        final int[] from = IntStream.range(0, N).toArray();
        final int[] to = new int[N];
        int factor = 3;
        int total;
    }

    /** What the host changes between replays, and never keeps. */
    private static final class Knobs {
        int added;
        int reach;
        int[] table = {1, 2, 3, 4};
        int mirrored;
    }

    private static IndexKernel reversing(int[] from, int[] to, int added) {
        return i -> to[i] = 3 * from[N - 1 - i] + added;
    }

    private static IndexKernel counting(int[] counts) {
        return i -> counts[i]++;
    }

    /** Kernels of every kind, each of which needs the one before. */
    private static List<IndexKernel> mixture(State state, Knobs knobs) {
        int[] from = state.from, to = state.to;
        return List.of(
                reversing(from, to, 1),
                i -> from[i] += to[i + knobs.reach] + knobs.added,
                i -> to[i] ^= knobs.table[from[i] & 3] + bias,
                i -> {
                    if (i == 0) {
                        state.total += to[5];
                    }
                },
                i -> from[i] += state.total * state.factor,
                reversing(from, to, 2),
                i -> {
                    if (i == 0) {
                        knobs.mirrored = to[7];
                    }
                },
                i -> from[i] -= knobs.mirrored,
                i -> to[i] += Integer.toString(from[i]).length(),
                reversing(to, from, 3));
    }

    private static void turn(Knobs knobs, int round) {
        knobs.added = round / 2;
        knobs.table[round % 4] += round;
        knobs.table = round == 4 ? new int[] {9, 8, 7, 6, 5} : knobs.table;

        bias = round / 3;
    }

    private static Recording record(Device device, List<IndexKernel> kernels) {
        Recording recording = device.record();
        kernels.forEach(kernel -> recording.forEach(N, kernel));
        return recording;
    }

    private static void runPlainly(List<IndexKernel> kernels) {
        kernels.forEach(kernel -> IntStream.range(0, N).forEach(kernel::run));
    }

    /** On a GPU that others use, a kernel may seem too long for a chain. */
    private static void assertChained(Device device, Recording recording) {
        Mechanism.CHAINED.takeFired();
        recording.replay();
        assertTrue(Mechanism.CHAINED.takeFired() || !device.name().equals("cpu"));
    }

    @OnEveryDevice
    void aReplaySeesWhatTheHostAndEarlierLaunchesHaveChanged(Device device) {
        State state = new State(), plain = new State();
        Knobs knobs = new Knobs(), plainKnobs = new Knobs();
        try (Resident data = device.keep(state);
                Recording recording = record(device, mixture(state, knobs))) {
            assertEquals(0, state.to[0]);
            for (int round = 0; round < 7; round++) {
                turn(knobs, round);
                turn(plainKnobs, round);
                if (round == 3) {
                    state.factor = plain.factor = 5;
                    data.upload(state);
                }
                recording.replay();
                runPlainly(mixture(plain, plainKnobs));
                data.download();
                Snapshot.of(new Object[] {state, knobs})
                        .assertSameAs(
                                Snapshot.of(new Object[] {plain, plainKnobs}), "in round " + round, "in plain Java");
            }
        }
    }

    @OnEveryDevice
    void aLongSequenceOutlivesItsDataAndCanGrow(Device device) {
        Function<State, List<IndexKernel>> steps = state -> IntStream.range(0, 300)
                .mapToObj(k -> k % 2 == 0 ? reversing(state.from, state.to, k) : reversing(state.to, state.from, k))
                .toList();
        State state = new State(), plain = new State();
        List<LaunchStats> heard = new ArrayList<>();
        try (Recording recording = record(device.withListener(heard::add), steps.apply(state))) {
            for (int round = 0; round < 2; round++) {
                try (Resident data = device.keep(state)) {
                    recording.replay();
                    recording.replay();
                    assertChained(device, recording);
                }
            }
            recording.forEach(N, counting(state.from));
            recording.forEach(0, counting(null));
            recording.replay();
        }
        IntStream.range(0, 7).forEach(round -> runPlainly(steps.apply(plain)));
        runPlainly(List.of(counting(plain.from)));
        assertArrayEquals(plain.from, state.from);
        assertEquals(7, heard.size());
    }

    @OnEveryDevice
    void buffersAreKeptOrReadAfresh(Device device) {
        IntBuffer sums = ByteBuffer.allocateDirect(4 * N).asIntBuffer();
        ByteBuffer added = ByteBuffer.allocateDirect(N);
        try (Resident data = device.keep(sums);
                Recording recording = record(device, List.of(i -> sums.put(i, sums.get(i) + added.get(i))))) {
            for (byte round = 1; round < ROUNDS; round++) {
                added.put(7, round);
                recording.replay();
            }
            assertChained(device, recording);
        }
        assertEquals(1 + 2 + 3 + 4 + 5 + 5, sums.get(7));
    }

    @OnEveryDevice
    void planesAndGridsAreRecordedToo(Device device) {
        int[] cells = new int[N], sums = new int[2];
        try (Resident data = device.keep(cells, sums);
                Recording recording = device.record()) {
            recording.forEach(16, 4, (x, y) -> cells[y * 16 + x] += x * y);
            recording.launch(Grid.blocks(2).threads(32), () -> {
                int[] shared = Shared.ints(32);
                shared[Gpu.threadIdxX()] = cells[Gpu.threadId()];
                Gpu.barrier();
                if (Gpu.threadIdxX() == 0) {
                    sums[Gpu.blockIdxX()] += shared[31];
                }
            });
            recording.replay();
            recording.replay();
            assertChained(device, recording);
        }
        assertArrayEquals(new int[] {15 * 6, 45 * 6}, sums);
    }

    @OnEveryDevice
    void aFailureKeepsTheWorkBeforeItAndRunsNothingAfter(Device device) {
        int[] before = new int[N], middle = new int[N], after = new int[N];
        Knobs knobs = new Knobs();
        // The first is proven to succeed until it fails, and the second never is.
        for (IndexKernel failing : List.<IndexKernel>of(
                i -> middle[i] = before[i + knobs.reach], i -> middle[i] = before[i + knobs.table[0] + knobs.reach])) {
            knobs.table[0] = 0;
            failTwice(device, failing, knobs, before, middle, after);
        }
        assertTrue(Arrays.stream(before).allMatch(count -> count == 20), Arrays.toString(before));
        assertTrue(Arrays.stream(after).allMatch(count -> count == 32), Arrays.toString(after));
    }

    private static void failTwice(
            Device device, IndexKernel failing, Knobs knobs, int[] before, int[] middle, int[] after) {
        try (Resident data = device.keep(before, middle, after);
                Recording recording =
                        record(device, List.of(counting(before), failing, counting(after), counting(after)))) {
            for (int round = 0; round < 2; round++) {
                knobs.reach = 0;
                IntStream.range(0, 3).forEach(k -> recording.replay());
                assertChained(device, recording);
                knobs.reach = 5;
                Class<ArrayIndexOutOfBoundsException> type = ArrayIndexOutOfBoundsException.class;
                assertEquals(
                        Failure.of(assertThrows(type, () -> failing.run(N - 5))).toString(),
                        Failure.of(assertThrows(type, recording::replay)).toString());
            }
        }
    }

    @OnCompiledDevices
    void aTimeoutOrAnInterruptEndsAChain(Device device) {
        int[] values = new int[N], after = new int[N];
        long[] trips = {1};
        IndexKernel endless = i -> {
            int value = values[i];
            for (long k = 0; k < trips[0]; k++) {
                value = value * 31 + (value >>> 7) + 1;
            }
            values[i] = value;
        };
        List<IndexKernel> kernels = List.of(endless, counting(after));
        try (Resident data = device.keep(values, after);
                Recording timed = record(device.withTimeout(Duration.ofMillis(400)), kernels);
                Recording untimed = record(device, kernels)) {
            for (Recording recording : List.of(timed, untimed)) {
                recording.replay();
                assertChained(device, recording);
            }
            trips[0] = Long.MAX_VALUE;
            assertInstanceOf(
                    TimeoutException.class,
                    assertThrows(DeviceException.class, timed::replay).getCause());
            CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS).execute(Thread.currentThread()::interrupt);
            DeviceException stopped = assertThrows(DeviceException.class, untimed::replay);
            assertTrue(Thread.interrupted());
            assertInstanceOf(InterruptedException.class, stopped.getCause());
            trips[0] = 1;
            untimed.replay();
        }
        assertTrue(Arrays.stream(after).allMatch(count -> count == 5), Arrays.toString(after));
    }

    @OnCompiledDevices
    void aForgottenUploadIsReported(Device device) {
        int[] small = new int[N], large = new int[1 << 16];
        IndexKernel far = i -> small[i] += large[i << 10];
        try (Resident data = device.keep(small, large);
                Recording recording = record(device, List.of(counting(small), counting(small), far))) {
            recording.replay();
            assertChained(device, recording);
            data.download();
            small[9] = 100;
            assertMentions(
                    assertThrows(DeviceException.class, recording::replay).getMessage(), "[9]");
            data.upload(small);
            recording.replay();
            assertChained(device, recording);
            data.download();
            assertEquals(104, small[9]);
            large[5 << 10] = 1;
            assertThrows(DeviceException.class, () -> {
                recording.replay();
                data.download();
            });
            data.upload(large);
        }
    }

    @OnCompiledDevices
    void randomNumbersDifferBetweenLaunchesAndReplays(Device device) {
        long[][] draws = new long[2][N];
        List<Long> all = new ArrayList<>();
        try (Resident data = device.keep(draws);
                Recording recording = device.record()) {
            for (long[] row : draws) {
                recording.forEach(N, i -> row[i] = ThreadLocalRandom.current().nextLong());
            }
            for (int round = 0; round < ROUNDS; round++) {
                recording.replay();
                data.download();
                Arrays.stream(draws).flatMapToLong(Arrays::stream).forEach(all::add);
            }
        }
        assertEquals(all.size(), all.stream().distinct().count());
    }

    @OnEveryDevice
    void replaysOfOneRecordingTakeTurns(Device device) {
        int[] counts = new int[N];
        try (Resident data = device.keep(counts);
                Recording recording = record(device, List.of(counting(counts), counting(counts)))) {
            List<CompletableFuture<LaunchStats>> replays = IntStream.range(0, 20)
                    .mapToObj(k -> device.async(recording::replay))
                    .toList();
            replays.forEach(CompletableFuture::join);
        }
        assertTrue(Arrays.stream(counts).allMatch(count -> count == 40));
    }

    @OnEveryDevice
    void closingEitherEndsIt(String name) {
        int[] counts = new int[N];
        Device device = Device.open(name);
        device.keep(counts);
        Recording closed = device.record(), open = record(device, List.of(counting(counts)));
        assertThrows(IllegalArgumentException.class, () -> closed.forEach(-1, counting(counts)));
        closed.close();
        assertThrows(IllegalStateException.class, closed::replay);
        assertThrows(IllegalStateException.class, () -> closed.forEach(N, counting(counts)));
        open.replay();
        open.replay();
        device.close();
        assertThrows(IllegalStateException.class, open::replay);
        open.close();
        assertEquals(2, counts[0]);
    }
}
