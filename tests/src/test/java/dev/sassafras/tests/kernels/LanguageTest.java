package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.Device;
import dev.sassafras.tests.OnEveryDevice;
import dev.sassafras.tests.OnGpu;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Allocation, statics and monitors at scales, and in forms, that the case programs leave out. */
class LanguageTest {
    private record Block(long[] words, Block next) {}

    private record Tree(Tree left, int value, Tree right) {
        static Tree grow(int depth, int value) {
            return depth == 0 ? null : new Tree(grow(depth - 1, 2 * value), value, grow(depth - 1, 2 * value + 1));
        }

        long digest() {
            return (left == null ? 1 : left.digest()) * 31 + value - (right == null ? 2 : right.digest());
        }
    }

    private static final class Settings {
        static byte small;
        static double scale;
        static int[] table;
        static Tree latest;
    }

    private static final class Ledger {
        long total;
        int failures;

        synchronized void add(int amount) {
            total += amount;
            if (amount % 5 == 0) {
                throw new IllegalArgumentException();
            }
        }
    }

    /** Half a gigabyte is alive at once. The counts would be too high if a rerun kept the first run's stores. */
    @OnEveryDevice
    void theHeapGrowsWithNoFlag(Device device) {
        assertSameAsJava(device, on -> {
            Block[] chains = new Block[4096];
            int[] runs = new int[chains.length];
            long[] sums = new long[chains.length];
            on.forEach(chains.length, i -> {
                runs[i]++;
                for (int k = 0; k < 32; k++) {
                    chains[i] = new Block(new long[500 + i % 24], chains[i]);
                    chains[i].words()[k * 16] = i + k;
                }
                for (Block block = chains[i]; block != null; block = block.next()) {
                    for (int k = 0; k < block.words().length; k += 8) {
                        sums[i] = sums[i] * 3 + block.words()[k];
                    }
                }
                chains[i] = null;
            });
            return List.of(runs, sums);
        });
    }

    @OnEveryDevice
    void oneLargeArrayIsMadeZeroedAndComesBack(Device device) {
        assertSameAsJava(
                device,
                on -> on
                        .map(2, i -> {
                            int[] values = new int[30_000_001 + i];
                            values[values.length - 1] = 7;
                            return values;
                        })
                        .stream()
                        .map(Arrays::hashCode)
                        .toList());
    }

    @OnEveryDevice
    void divergentThreadsBuildTreesByRecursion(Device device) {
        assertSameAsJava(
                device,
                on -> on.map(300, i -> {
                    Tree tree = Tree.grow(1 + i % 7, i);
                    return new Tree(tree, (int) tree.digest(), tree.left());
                }));
    }

    @OnEveryDevice
    void staticsAreReadAfreshAtEachLaunchAndWrittenBack(Device device) {
        assertSameAsJava(device, on -> {
            Settings.small = -2;
            Settings.latest = null;
            for (int round = 1; round <= 3; round++) {
                Settings.scale = round * 1.5;
                Settings.table = new int[] {round, -round};
                on.forEach(1, i -> {
                    Settings.small *= 9;
                    Settings.table[i] += (int) Settings.scale;
                    Settings.latest = new Tree(Settings.latest, Settings.table[0] * Settings.table[1], null);
                });
            }
            return List.of(Settings.small, Settings.table, Settings.latest);
        });
    }

    @OnEveryDevice
    void lanesOfOneWarpContendAndAnExceptionReleasesTheMonitor(Device device) {
        assertSameAsJava(device, on -> {
            Ledger[] ledgers = {new Ledger(), new Ledger(), new Ledger()};
            on.forEach(3000, i -> {
                Ledger ledger = ledgers[i % 7 % 3];
                try {
                    ledger.add(i);
                } catch (IllegalArgumentException e) {
                    synchronized (ledger) {
                        ledger.failures++;
                    }
                }
            });
            return ledgers;
        });
    }

    @OnEveryDevice
    void lanesTakeTurnsAtFewMonitorsThatTheyAlsoNest(Device device) {
        assertSameAsJava(device, on -> {
            long[][] sums = new long[7][2];
            on.forEach(20_000, i -> {
                for (int round = 0; round <= i % 3; round++) {
                    long[] outer = sums[(i * i + round) % 6];
                    synchronized (outer) {
                        outer[0] += i;
                        synchronized (i % 5 == 0 ? sums[6] : outer) {
                            (i % 5 == 0 ? sums[6] : outer)[1]++;
                        }
                    }
                }
            });
            return sums;
        });
    }

    @OnGpu
    void aLaneInAMonitorMayWaitForOneThatQueuesForAnother(Device device) {
        Object[] monitors = {new Object(), new Object()};
        AtomicInteger passed = new AtomicInteger();
        device.withTimeout(Duration.ofSeconds(20)).forEach(32, i -> {
            synchronized (monitors[Math.min(i, 1)]) {
                while (i == 0 && passed.get() < 31) {
                    Thread.onSpinWait();
                }
                passed.incrementAndGet();
            }
        });

        assertEquals(32, passed.get());
    }

    @OnEveryDevice
    void aThreadThatFailsInAMonitorLetsTheLowerOnesFinish(Device device) {
        assertSameAsJava(device, on -> {
            Ledger ledger = new Ledger();
            return on.failure(() -> on.forEach(3000, i -> ledger.add(i < 2500 ? 1 : i)), ledger);
        });
    }
}
