package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.HandingBack;
import dev.sassafras.tests.OnCompiledDevices;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The few indices that the JVM runs first, in case that spares the others. */
class HandBackWarmingTest extends HandingBack {
    private record Flat(int fee) {}

    @OnCompiledDevices
    void aFewIndicesWarmACacheForTheOthers(Device device) {
        ConcurrentHashMap<Integer, Flat> cache = new ConcurrentHashMap<>();
        List<LaunchStats> launches = new ArrayList<>();
        int[] visits = new int[N];

        List<Integer> fees = device.withListener(launches::add).map(N, i -> {
            visits[i]++;
            return i + cache.computeIfAbsent(i % 20, key -> new Flat(key * fromHost())).fee;
        });

        assertEquals(IntStream.range(0, N).mapToObj(i -> i + i % 20 * 7).toList(), fees);
        assertTrue(Arrays.stream(visits).allMatch(count -> count == 1));
        assertTrue(count(launches.get(0)) < N / 100, launches::toString);
    }

    @OnCompiledDevices
    void aFewIndicesCompleteWhatTheJdkBuildsLazily(Device device) throws Exception {
        // A pattern that is read from a stream compiles itself when it is first used.
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(Pattern.compile("[1-3]+7"));
        Pattern pattern = (Pattern) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        String[] numbers = IntStream.range(0, N).mapToObj(Integer::toString).toArray(String[]::new);
        boolean[] found = new boolean[N];

        LaunchStats stats =
                device.forEach(N, i -> found[i] = pattern.matcher(numbers[i]).matches());

        assertTrue(IntStream.range(0, N).allMatch(i -> found[i] == numbers[i].matches("[1-3]+7")));
        assertTrue(count(stats) > 0 && count(stats) < N / 100, stats::toString);
    }

    @OnCompiledDevices
    void anIndexThatHasWarmedInVainDoesNotRunAgainAndItsFailureCounts(Device device) {
        int[] visits = new int[N];
        assertEquals(N, count(device.forEach(N, i -> visits[i] += visits[i] < 9 ? fromHost() : 0)));
        assertTrue(Arrays.stream(visits).allMatch(count -> count == 7));

        RuntimeException thrown = assertThrows(
                IllegalStateException.class,
                () -> device.forEach(N, i -> {
                    if (i % 2 == 1 && fromHost() <= i) {
                        throw new IllegalStateException("row " + i);
                    }
                    visits[i]++;
                }));

        assertEquals("row 7", thrown.getMessage());
        assertEquals(
                List.of(8, 8, 7, 8, 7),
                IntStream.of(0, 5, 7, N - 2, N - 1).mapToObj(i -> visits[i]).toList());
    }

    @OnCompiledDevices
    void aWarningThatIsGivenOnceCostsAFewIndices(Device device) {
        AtomicBoolean hasWarned = new AtomicBoolean();
        int[] values = new int[N];

        LaunchStats stats = device.forEach(
                N, i -> values[i] = i % 1000 == 999 && hasWarned.compareAndSet(false, true) ? fromHost() : 1);

        assertEquals(N + 6, Arrays.stream(values).sum());
        assertTrue(count(stats) < 50, stats::toString);
    }
}
