package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Kernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import dev.sassafras.tests.Kept;
import dev.sassafras.tests.Launcher;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Launches over lists whose items are kept. */
@SuppressWarnings("try") // Most need their Resident only to be closed.
class ResidentListsTest {
    /** Several slices of a comparison. */
    private static final int MANY = 40_000;

    private static final class Cell implements Kernel {
        long value;
        Cell other;
        byte[] ballast;

        Cell(long value) {
            this.value = value;
        }

        @Override
        public void gpuMethod() {
            value += 7;
        }
    }

    private static ArrayList<Cell> cells(int count) {
        return new ArrayList<>(IntStream.range(0, count).mapToObj(Cell::new).toList());
    }

    private static List<Long> values(Launcher on, List<Cell> cells) {
        return on.map(cells, cell -> cell == null ? -1 : cell.value);
    }

    private static LaunchStats triple(Device device, List<Cell> cells) {
        return device.forEach(cells, cell -> cell.value *= 3);
    }

    @OnCompiledDevices
    void theSameItemsGoUpOnceWhateverListHasThem(Device device) {
        ArrayList<Cell> cells = cells(MANY);
        List<Long> uploaded = new ArrayList<>();
        Device heard = device.withListener(stats -> uploaded.add(stats.bytesUploaded()));
        try (Resident data = device.keep(cells.toArray())) {
            triple(heard, cells);
            assertTrue(uploaded.remove(0) >= (long) MANY * Long.BYTES);
            device.run(cells);
            triple(heard, cells);
            triple(heard, new LinkedList<>(cells));
            heard.run(cells);
            assertEquals(MANY, heard.reduceInt(cells, 0, cell -> cell.value > 0 ? 1 : 0, Integer::sum));
            assertTrue(Collections.max(uploaded) < MANY, uploaded::toString);
        }
        assertEquals(9 * (3 + 7) + 7, cells.get(1).value);
    }

    @OnEveryDevice
    void aListThatTheHostHasChangedIsTakenAsItIs(Device device) {
        assertSameAsJava(device, on -> {
            ArrayList<Cell> cells = cells(MANY);
            Cell stranger = new Cell(-5);
            List<Runnable> changes = List.of(
                    () -> Collections.swap(cells, 20_000, 20_001),
                    () -> Collections.swap(cells, 20_000, 20_001),
                    () -> cells.set(33_000, cells.get(7)),
                    () -> cells.set(17_000, null),
                    () -> cells.set(100, stranger),
                    () -> stranger.value++,
                    () -> cells.remove(100),
                    () -> cells.set(0, null),
                    () -> Collections.shuffle(cells, new Random(1)));
            List<Object> seen = new ArrayList<>();
            try (Kept data = on.keep(cells)) {
                on.forEach(cells, cell -> cell.value *= 3);
                for (Runnable change : changes) {
                    change.run();
                    seen.add(values(on, cells));
                }
            }
            return List.of(cells, seen);
        });
    }

    @OnEveryDevice
    void moreListsThanAreRememberedTakeTurns(Device device) {
        assertSameAsJava(device, on -> {
            ArrayList<Cell> cells = cells(MANY);
            try (Kept data = on.keep(cells)) {
                for (int turn = 0; turn < 100; turn++) {
                    int first = turn % 40 * 900;
                    on.forEach(cells.subList(first, first + 1000), cell -> cell.value += cell.value / 2);
                }
            }
            return cells;
        });
    }

    @OnEveryDevice
    void anItemThatIsUnlinkedIsAnOrdinaryObjectAgain(Device device) {
        assertSameAsJava(device, on -> {
            ArrayList<Cell> cells = cells(1000);
            Cell[] owner = cells.toArray(new Cell[0]);
            List<Object> seen = new ArrayList<>();
            try (Kept data = on.keep(owner)) {
                on.forEach(cells, cell -> cell.value++);
                on.forEach(1, i -> owner[500] = null);
                cells.get(500).value *= 2;
                seen.add(values(on, cells));
            }
            cells.get(3).value = 9;
            seen.add(values(on, cells));
            return seen;
        });
    }

    @OnEveryDevice
    void itemsAreFoundAfterTheyHaveBeenMovedTogether(Device device) {
        assertSameAsJava(device, on -> {
            Cell[] owner = new Cell[2000];
            for (int i = 0; i < owner.length; i++) {
                owner[i] = new Cell(i);
                owner[i].ballast = new byte[900];
            }
            List<Cell> cells = List.of(owner);
            // In a chain, the ballast lies between the items.
            try (Kept data = on.keep(chained(owner))) {
                for (int round = 0; round < 3; round++) {
                    on.forEach(cells, cell -> {
                        cell.ballast = null;
                        cell.value *= 5;
                    });
                }
            }
            return values(on, cells);
        });
    }

    private static Cell chained(Cell[] cells) {
        for (int i = 1; i < cells.length; i++) {
            cells[i - 1].other = cells[i];
        }
        return cells[0];
    }

    @OnCompiledDevices
    void aForgottenUploadOfAnItemIsReportedWithItsPlace(Device device) {
        ArrayList<Cell> cells = cells(MANY);
        Resident data = device.keep(cells);
        triple(device, cells);
        cells.get(0).value = 11;
        assertMentions(
                assertThrows(DeviceException.class, () -> triple(device, cells)).getMessage(), "items[0].value");
        data.upload(cells.get(0));
        triple(device, cells);
        cells.get(30_000).value = 1;
        assertMentions(assertThrows(DeviceException.class, data::close).getMessage(), "[30000].value");
        assertEquals(List.of(33L, 9L, 1L), List.of(cells.get(0).value, cells.get(1).value, cells.get(30_000).value));
    }

    @OnCompiledDevices
    void nothingOfAListOutlivesItsResident(Device device) {
        try (Resident lasting = device.keep(new Cell(0))) {
            WeakReference<Cell> item = useAndClose(device);
            System.gc();
            assertNull(item.get());
        }
    }

    private static WeakReference<Cell> useAndClose(Device device) {
        ArrayList<Cell> cells = cells(1000);
        try (Resident data = device.keep(cells)) {
            triple(device, cells);
            triple(device, cells);
            triple(device, cells);
        }
        return new WeakReference<>(cells.get(77));
    }
}
