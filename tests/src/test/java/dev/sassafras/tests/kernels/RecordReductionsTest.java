package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A reduction passes a record's fields in its place, and nothing can tell. */
class RecordReductionsTest {
    private static final int[] SIZES = {1, 2, 9, 33, 1024, 1025, 40_001};

    /** A GPU's warps then take whole blocks of rows. */
    private static final int LARGE = (1 << 21) + 1300;

    private record Best(int index, float value) {
        static final Best NONE = new Best(-1, -1);

        Best or(Best later) {
            return later.value > value ? later : this;
        }
    }

    private record Range(double first, short last) {}

    /** The sum's bits depend on the tree, and the range on the order. */
    private record Summary(float sum, long count, Range range) {
        Summary and(Summary later) {
            return new Summary(sum + later.sum, count + later.count, new Range(range.first, later.range.last));
        }
    }

    private static int noise(int i) {
        return (i + 1) * 0x9e3779b1 >>> 9;
    }

    private static int[] sizesFor(Device device) {
        int[] sizes = Arrays.copyOf(SIZES, SIZES.length + 1);
        sizes[SIZES.length] = device.name().startsWith("gpu") ? LARGE : 0;
        return sizes;
    }

    @OnEveryDevice
    void nestedRecordsKeepTheirOrderAndTheirTree(Device device) {
        for (int n : sizesFor(device)) {
            assertSameAsJava(
                    device,
                    on -> on.reduce(
                            n, null, i -> new Summary(1f / noise(i), 1, new Range(i, (short) i)), Summary::and));
        }
    }

    @OnEveryDevice
    void newRecordsMixWithTheHostsAndWithNull(Device device) {
        Best greatest = new Best(-2, Float.MAX_VALUE);
        for (int n : sizesFor(device)) {
            for (int place : new int[] {n / 3, -1}) {
                assertSameAsJava(device, on -> {
                    Best best = on.reduce(
                            n,
                            Best.NONE,
                            i -> i == place
                                    ? greatest
                                    : i % 7 == 0 ? Best.NONE : i % 5 == 1 ? null : new Best(i, noise(i)),
                            (a, b) -> a == null ? b : b == null ? a : a.or(b));
                    return Arrays.asList(best, best == greatest, best == Best.NONE);
                });
            }
        }
    }

    @OnEveryDevice
    void aRecordThatIsStoredIsTheOneThatWins(Device device) {
        for (int n : SIZES) {
            assertSameAsJava(device, on -> {
                Best[] terms = new Best[n];
                Best[] winners = new Best[n];
                Best best = on.reduce(
                        n,
                        null,
                        i -> {
                            Best term = new Best(i, noise(i));
                            return i % 2 == 0 ? term : (terms[i] = term);
                        },
                        (a, b) -> {
                            Best winner = a.or(b);
                            return winner.index % 3 == 0 ? winner : (winners[winner.index] = winner);
                        });
                return List.of(best, terms, winners);
            });
        }
    }

    @OnEveryDevice
    void smallBoxesAreTheCachedOnes(Device device) {
        for (int n : SIZES) {
            assertSameAsJava(device, on -> {
                Integer least = on.<Integer>reduce(n, 0, i -> noise(i) % 1000, (a, b) -> b < a ? b : a);
                return List.of(least, least == Integer.valueOf(least.intValue()));
            });
        }
    }

    @OnCompiledDevices
    void fewRecordsAreMade(Device device) {
        int n = LARGE;
        List<Long> bytes = new ArrayList<>();
        Best best = device.withListener(stats -> bytes.add(stats.bytesAllocated()))
                .reduce(n, null, i -> new Best(i, i % 1000), Best::or);
        assertEquals(new Best(999, 999), best);
        assertTrue(bytes.get(0) < 8L * n, bytes + " bytes");
    }
}
