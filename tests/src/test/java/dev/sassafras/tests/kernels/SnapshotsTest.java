package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.spi.Snapshots;
import dev.sassafras.tests.OnEveryDevice;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Batches from a source that refills its objects. */
class SnapshotsTest {
    private static final int ITEMS = 300;

    private record Slice(int[] buffer, int start) {}

    private static <T> List<T> batch(int count, boolean mayTrust, IntFunction<T> source) {
        Snapshots<T> snapshots = new Snapshots<>(mayTrust);
        IntStream.range(0, count).forEach(i -> snapshots.add(source.apply(i)));
        // A source may refill its objects to learn whether it has more.
        source.apply(count);
        return snapshots.take();
    }

    private static List<Slice> slices(int count, boolean mayTrust, int length, int refillPeriod) {
        int[] buffer = new int[length];
        return batch(count, mayTrust, i -> {
            buffer[length - 1] = i / refillPeriod;
            return new Slice(buffer, length - 1);
        });
    }

    @OnEveryDevice
    void aKernelSeesEachItemAsItWas(Device device) {
        for (int period : new int[] {1, 7, ITEMS - 1, ITEMS}) {
            assertEquals(
                    IntStream.range(0, ITEMS).mapToObj(i -> i / period).toList(),
                    device.map(slices(ITEMS, true, 3, period), slice -> slice.buffer[slice.start]));
        }
    }

    @Test
    void objectsOfTheJdkAreRestoredThroughCyclesAndRingsOfBuffers() {
        List<Map<String, Object>> ring = List.of(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        LinkedList<Integer> window = new LinkedList<>(List.of(-3, -2, -1));
        StringBuilder text = new StringBuilder();
        List<String> expected = new ArrayList<>();
        List<Map<String, Object>> items = batch(ITEMS, true, i -> {
            window.removeFirst();
            window.addLast(i);
            Map<String, Object> item = ring.get(i % ring.size());
            item.putAll(Map.of("window", window, "text", text.append(i % 10), "number", i));
            expected.add(item.toString());
            return item;
        });
        assertEquals(
                expected.subList(0, ITEMS), items.stream().map(Object::toString).toList());
    }

    @Test
    void whatHasNotChangedIsNotReplaced() {
        int[] table = {1};
        int[] counter = {0};
        List<Object> given = new ArrayList<>();
        List<Object[]> items = batch(ITEMS, true, i -> {
            counter[0] = i;
            given.add(new Slice(new int[] {i}, 0));
            return new Object[] {table, counter, given.get(i), Thread.currentThread(), null};
        });
        for (int i = 0; i < ITEMS; i++) {
            assertSame(table, items.get(i)[0]);
            assertEquals(i, ((int[]) items.get(i)[1])[0]);
            assertSame(given.get(i), items.get(i)[2]);
        }
    }

    @Test
    void largeDataThatChangesLateIsNeverSilentlyWrong() {
        int mebibyte = 1 << 18;
        assertEquals(0, slices(5000, true, mebibyte, 5001).get(4999).buffer[mebibyte - 1]);
        assertThrows(ConcurrentModificationException.class, () -> slices(5000, true, mebibyte, 4500));
        List<Slice> exact = slices(5000, false, mebibyte, 4500);
        assertEquals(
                List.of(0, 1), List.of(exact.get(4499).buffer[mebibyte - 1], exact.get(4500).buffer[mebibyte - 1]));
    }

    @Test
    void aBatchEndsWhenItHasSavedMuch() {
        Snapshots<byte[]> snapshots = new Snapshots<>(true);
        byte[] buffer = new byte[16 << 20];
        while (!snapshots.isFull()) {
            buffer[0]++;
            snapshots.add(buffer);
        }
        assertEquals(8, snapshots.take().size());
        assertTrue(snapshots.size() == 0 && !snapshots.isFull());
    }
}
