package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.IndexKernel;
import dev.sassafras.Resident;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.tests.Kept;
import dev.sassafras.tests.OnCompiledDevices;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The device memory of resident data that kernels keep changing. Its amount is watched on a {@code cpu} of its own. */
class ResidentMemoryTest {
    static final class Cell {
        long value;
        Cell other;
        byte[] ballast;
    }

    record Frozen(Cell cell, long stamp) {}

    /** Each launch leaves two small objects for good, between ones that the next replaces. */
    private static IndexKernel step(Frozen[] lasting, Cell[] passing, int launch) {
        return i -> {
            Cell cell = new Cell();
            cell.ballast = new byte[4000];
            passing[i] = cell;
            if (i == 0) {
                Cell kept = new Cell();
                kept.other = launch == 0 ? kept : lasting[launch / 2].cell();
                kept.value = ++kept.other.value + launch;
                lasting[launch] = new Frozen(kept, launch);
            }
        };
    }

    @OnCompiledDevices
    void objectsThatAreMovedTogetherKeepTheirValuesAndReferences(Device device) {
        assertSameAsJava(device, on -> {
            Frozen[] lasting = new Frozen[60];
            Cell[] passing = new Cell[16];
            Object[] all = {lasting, passing};
            try (Kept data = on.keep(all)) {
                for (int launch = 0; launch < lasting.length; launch++) {
                    on.forEach(passing.length, step(lasting, passing, launch));
                }
                data.download(all);
            }
            return all;
        });
    }

    @Test
    void survivorsDoNotPinTheMemoryOfWhatHasDied() throws ReflectiveOperationException {
        Frozen[] lasting = new Frozen[500];
        Cell[] passing = new Cell[16];
        try (Device device = Device.open("cpu");
                Resident data = device.keep(lasting, passing)) {
            long available = 0;
            for (int launch = 0; launch < lasting.length; launch++) {
                available = launch == 100 ? memoryOf(device).availableBytes() : available;
                device.forEach(passing.length, step(lasting, passing, launch));
            }
            long growth = available - memoryOf(device).availableBytes();
            assertTrue(growth < 2 << 20, "400 launches, which left 25 MB of garbage, took " + growth + " bytes more");
            data.download();
        }
    }

    @Test
    void noRoomForNewResidentObjectsLeavesTheHostUnchanged() throws ReflectiveOperationException {
        Cell root = new Cell();
        Cell ordinary = new Cell();
        // The kernel never reads the ballast, so only keeping the cell takes room for it.
        Cell heavy = new Cell();
        heavy.ballast = new byte[64 << 20];
        int[] large = new int[100_000];
        IndexKernel kernel = i -> {
            ordinary.value = 7;
            ordinary.other = new Cell();
            ordinary.other.other = heavy;
            root.other = ordinary;
            large[5] = 1;
        };
        try (Device device = Device.open("cpu");
                Resident data = device.keep(root)) {
            NativeDevice memory = memoryOf(device);
            List<Long> blocks = new ArrayList<>();
            while (memory.availableBytes() > 60 << 20) {
                blocks.add(memory.allocate(Math.min(memory.availableBytes() / 4, 1 << 30)));
            }
            String message = assertThrows(OutOfMemoryError.class, () -> device.forEach(1, kernel))
                    .getMessage();
            assertTrue(message.contains("resident data"), message);
            assertEquals(List.of(0L, 0), List.of(ordinary.value, large[5]));
            assertNull(ordinary.other);

            blocks.forEach(memory::free);
            data.upload();
            device.forEach(1, kernel);
            device.forEach(1, i -> root.value = root.other.value + root.other.other.other.ballast.length);
        }
        assertEquals(7 + (64 << 20), root.value);
    }

    private static NativeDevice memoryOf(Device device) throws ReflectiveOperationException {
        return (NativeDevice) read(read(device, "backend"), "device");
    }

    private static Object read(Object holder, String name) throws ReflectiveOperationException {
        Field field = holder.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(holder);
    }
}
