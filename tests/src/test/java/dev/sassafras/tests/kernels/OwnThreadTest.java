package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.tests.OnCompiledDevices;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Each index is a thread of its own to code that asks {@code Thread.currentThread()}. */
class OwnThreadTest {
    @OnCompiledDevices
    void eachIndexHasAnIdThatNoOtherThreadHas(Device device) {
        long[] ids = new long[5000];

        device.forEach(100, 50, (x, y) -> {
            Thread own = Thread.currentThread();
            boolean isSteady = own.hashCode() == Thread.currentThread().hashCode() && !own.isInterrupted();
            ids[y * 100 + x] = isSteady ? own.getId() : -1;
        });

        long newest = new Thread().getId();
        assertEquals(ids.length, Arrays.stream(ids).distinct().count());
        assertTrue(Arrays.stream(ids).allMatch(id -> id > newest));
    }

    @OnCompiledDevices
    void itIsNoneOfTheHostsThreads(Device device) {
        Thread[] others = {Thread.currentThread(), null};

        List<List<Boolean>> answers = device.map(2, i -> {
            Thread own = Thread.currentThread();
            return List.of(own == others[i], own != others[i], own == Thread.currentThread(), own == null);
        });

        assertEquals(Collections.nCopies(2, List.of(false, true, true, false)), answers);
    }

    @OnCompiledDevices
    void anyOtherUseNeedsTheJvm(Device device) {
        DeviceException refusal = assertThrows(
                DeviceException.class,
                () -> device.map(2, i -> {
                    if (i == 0) {
                        return null;
                    }
                    Thread own = Thread.currentThread();
                    return own.getId() > 0 ? own : null;
                }));

        assertMentions(refusal.getMessage(), "currentThread");
    }
}
