package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnEveryDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;

/** Unseeded random numbers, and identity hashes, differ between all threads of all launches. */
class RandomnessTest {
    private static final int LAUNCHES = 8;
    private static final int THREADS = 2000;

    /** Half of the launches run on a device of their own. */
    private static void assertAllDiffer(Device device, BiConsumer<Device, long[]> draw) {
        long[][] drawn = new long[LAUNCHES][THREADS];
        try (Device other = Device.open(device.name())) {
            List<CompletableFuture<?>> launches = new ArrayList<>();
            for (long[] row : drawn) {
                Device on = launches.size() % 2 == 0 ? device : other;
                launches.add(on.async(() -> {
                    draw.accept(on, row);
                    return null;
                }));
            }
            launches.forEach(CompletableFuture::join);
        }
        assertEquals(LAUNCHES * THREADS, distinct(drawn));
    }

    private static long distinct(long[][] drawn) {
        return Arrays.stream(drawn).flatMapToLong(Arrays::stream).distinct().count();
    }

    @OnEveryDevice
    void launchesThatOverlapDrawNumbersOfTheirOwn(Device device) {
        assertAllDiffer(device, (on, row) -> on.forEach(THREADS, i -> row[i] = Double.doubleToLongBits(Math.random())));
        assertAllDiffer(
                device,
                (on, row) -> on.forEach(
                        THREADS, i -> row[i] = ThreadLocalRandom.current().nextLong()));
        assertAllDiffer(device, (on, row) -> on.forEach(THREADS, i -> row[i] = new SplittableRandom().nextLong()));
        assertAllDiffer(device, (on, row) -> on.forEach(THREADS, i -> row[i] = new Random().nextLong()));
    }

    @OnEveryDevice
    void aRepeatedLaunchDrawsNewNumbers(Device device) {
        long[][] drawn = new long[LAUNCHES][THREADS];
        try (Resident data = device.keep(drawn)) {
            for (int launch = 0; launch < LAUNCHES; launch++) {
                int row = launch;
                device.forEach(THREADS, i -> drawn[row][i] = Double.doubleToLongBits(Math.random()));
            }
            data.download();
        }
        assertEquals(LAUNCHES * THREADS, distinct(drawn));
    }

    @OnEveryDevice
    void objectsOfDifferentLaunchesHaveDifferentHashes(Device device) {
        long[][] hashes = new long[200][10];
        for (long[] row : hashes) {
            List<Object> made = device.map(row.length, i -> {
                Object object = new Object();
                row[i] = object.hashCode();
                return object;
            });
            assertEquals(row[3], made.get(3).hashCode());
        }
        assertTrue(distinct(hashes) > 1990, () -> distinct(hashes) + " of 2000 differ");
    }
}
