package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.benchmarks.Reference;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** What a repeated launch on resident arrays moves, and how long it takes with its wait, at two sizes and as a grid. */
final class ResidentSteps implements Rate {
    private static final int STEPS = 1000;
    /** Enough launches for the JIT to have compiled their path. */
    private static final int WARM_UP_ROUNDS = 50;

    private static final Grid GRID = Grid.blocks(1).threads(256);

    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        for (int round = 0; round < (small ? 1 : WARM_UP_ROUNDS); round++) {
            steps(device, 256, null);
            steps(device, 256, GRID);
        }
        String tiny = steps(device, 256, null);
        String asGrid = steps(device, 256, GRID);
        Optional<Reference> reference = Reference.build(device, "ResidentSteps");
        if (reference.isPresent()) {
            tiny += String.format(
                    Locale.ROOT,
                    ", beside %.1f us from C",
                    Double.parseDouble(reference.get().run()));
        }
        return STEPS + " steps. " + tiny + "; as a grid, " + asGrid + "; "
                + steps(device, small ? 1 << 12 : 1 << 24, null);
    }

    private static void step(int[] from, int[] to, int i) {
        to[i] = from[(i + 1) & (to.length - 1)] + 1;
    }

    /** Each step moves the values on by one place and adds 1. With no grid, it is a {@code forEach}. */
    private static String steps(Device device, int n, Grid grid) {
        int[][] buffers = {new int[n], new int[n]};
        Arrays.setAll(buffers[0], i -> i);
        long[] nanos = new long[STEPS];
        long bytes = 0;
        long kernelNanos = 0;
        try (Resident data = device.keep(buffers)) {
            for (int step = 0; step < STEPS; step++) {
                int[] from = buffers[step % 2];
                int[] to = buffers[1 - step % 2];
                long start = System.nanoTime();
                LaunchStats stats = grid == null
                        ? device.forEach(n, i -> step(from, to, i))
                        : device.launch(grid, () -> step(from, to, Gpu.threadId()));
                // Asking for a figure waits for the kernel.
                bytes += stats.bytesUploaded() + stats.bytesDownloaded();
                nanos[step] = System.nanoTime() - start;
                kernelNanos += stats.kernelTime().toNanos();
            }
            data.download(buffers[0]);
        }
        for (int i = 0; i < n; i++) {
            if (buffers[0][i] != (i + STEPS) % n + STEPS) {
                throw new IllegalStateException("Element " + i + " came back as " + buffers[0][i]);
            }
        }
        Arrays.sort(nanos);
        return String.format(
                Locale.ROOT,
                "%,d ints: %.1f us a launch, kernel %.1f us, %d bytes moved a launch",
                n,
                nanos[STEPS / 2] / 1e3,
                kernelNanos / 1e3 / STEPS,
                bytes / STEPS);
    }
}
