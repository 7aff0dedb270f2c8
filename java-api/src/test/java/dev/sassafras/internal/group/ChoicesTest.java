package dev.sassafras.internal.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.internal.footprint.Span;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Chunks and ways, for simulated devices on a simulated clock. */
class ChoicesTest {
    private static final int ROWS = 10_000_000;
    private static final long LAUNCH_NANOS = 30_000;

    /** Returns when the last device ends. The first is a GPU. */
    private static long simulate(double[] speeds, double[] believed, int granule) {
        Schedule.Taker[] takers = new Schedule.Taker[speeds.length];
        Arrays.setAll(
                takers,
                i -> new Schedule.Taker(believed[i], i == 0 ? ROWS / speeds.length : 16, i == 0 ? 500_000 : 16));
        Schedule schedule = new Schedule(ROWS, granule, takers);
        long[] freeAt = new long[speeds.length];
        long next = 0;
        long end = 0;
        for (int active = speeds.length; active > 0; ) {
            int device = 0;
            for (int i = 0; i < freeAt.length; i++) {
                device = freeAt[i] < freeAt[device] ? i : device;
            }
            end = freeAt[device];
            Span chunk = schedule.take(takers[device], end);
            if (chunk == null) {
                freeAt[device] = Long.MAX_VALUE;
                active--;
            } else {
                assertEquals(next, chunk.first());
                assertEquals(0, next % granule);
                next = chunk.end();
                freeAt[device] += LAUNCH_NANOS + (long) (chunk.length() / speeds[device]);
            }
        }
        assertEquals(ROWS, next);
        return end;
    }

    @Test
    void devicesEndTogetherWhateverTheProcessorsSpeed() {
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            double[] speeds = {0.05, 0.05 * Math.pow(1000, -random.nextDouble())};
            double ideal = ROWS / (speeds[0] + speeds[1]);
            double[] roughly = {
                speeds[0] * (0.8 + 0.4 * random.nextDouble()), speeds[1] * (0.7 + 0.6 * random.nextDouble())
            };
            for (double[] believed : new double[][] {{0, 0}, roughly}) {
                double ratio = simulate(speeds, believed, 256) / ideal;
                assertTrue(ratio < 1.1, ratio + " at " + Arrays.toString(speeds) + " for " + Arrays.toString(believed));
            }
        }
    }

    /** The costs are those of each device alone, then split. Returns how many of 20 launches went each way. */
    private static int[] ways(double[] speedsInSplit, double... actual) {
        Costs costs = new Costs(2);
        int[] counts = new int[3];
        for (int launch = 0; launch < 20; launch++) {
            int way = costs.choose(ROWS);
            costs.record(way, actual[way] * (counts[way]++ == 0 ? 1.3 : 1));
            if (way == costs.split) {
                System.arraycopy(speedsInSplit, 0, costs.speeds, 0, 2);
            }
        }
        return counts;
    }

    @Test
    void launchesSettleOnTheFastestWay() {
        assertEquals("[18, 0, 2]", Arrays.toString(ways(new double[] {0.1, 0.001}, 10, 1000, 10.5)));
        assertEquals("[0, 19, 1]", Arrays.toString(ways(new double[] {0.001, 0.1}, 1000, 10, 20)));
        assertEquals("[1, 1, 18]", Arrays.toString(ways(new double[] {0.1, 0.09}, 10, 11, 5.5)));
        // They share the memory's bandwidth.
        assertTrue(ways(new double[] {0.04, 0.04}, 10, 20, 12.5)[0] >= 16);
    }

    @Test
    void aLaunchBesideOthersTakesAFreeDeviceUnlessWaitingIsFaster() {
        Costs costs = new Costs(2);
        assertEquals(1, costs.chooseBeside(new int[] {1, 0}));
        assertEquals(0, costs.chooseBeside(new int[] {1, 2}));
        costs.record(0, 10);
        costs.record(1, 35);
        assertEquals(0, costs.chooseBeside(new int[] {2, 0}));
        assertEquals(1, costs.chooseBeside(new int[] {3, 0}));
    }
}
