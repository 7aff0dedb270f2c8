package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Collections;
import java.util.stream.IntStream;

/** Each index is a new thread, wherever it runs. */
class ThreadLocalsTest {
    private static final int COUNT = 512;
    private static final ThreadLocal<int[]> VISITS = ThreadLocal.withInitial(() -> new int[1]);

    private static int visit() {
        VISITS.get()[0]++;
        return VISITS.get()[0]++;
    }

    @OnEveryDevice
    void inLoopsAndReductions(Device device) {
        assertEquals(Collections.nCopies(COUNT, 1), device.map(COUNT, i -> visit()));
        assertEquals(100_000, device.reduceInt(100_000, 0, i -> visit(), Integer::sum));
    }

    private record Visiting(int[] seen) implements Kernel {
        @Override
        public void gpuMethod() {
            seen[Gpu.threadId()] = visit() * Gpu.threadId();
        }
    }

    @OnEveryDevice
    void inAGridWhoseCallerKeepsItsOwn(Device device) {
        int[] own = {7};
        VISITS.set(own);
        Visiting kernel = new Visiting(new int[COUNT]);
        device.launch(Grid.blocks(COUNT / 32).threads(32), kernel);
        assertArrayEquals(IntStream.range(0, COUNT).toArray(), kernel.seen);
        assertArrayEquals(new int[] {7}, VISITS.get());
        VISITS.remove();
    }
}
