package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.examples.grid.TiledProduct;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.trifort.rootbeer.runtime.Context;
import org.trifort.rootbeer.runtime.Kernel;
import org.trifort.rootbeer.runtime.Rootbeer;
import org.trifort.rootbeer.runtime.RootbeerGpu;

/** The example's matrix product in shared memory, beside the same through Rootbeer's interface. */
final class RootbeerProduct implements Rate {
    private static final int TILE = 32;
    private static final int RUNS = 7;

    private record Tiled(int n, float[] a, float[] b, float[] c) implements Kernel {
        private static final int TILE_OF_B = TILE * TILE * Float.BYTES;

        @Override
        public void gpuMethod() {
            int x = RootbeerGpu.getThreadIdxx();
            int y = RootbeerGpu.getThreadIdxy();
            int column = RootbeerGpu.getBlockIdxx() * TILE + x;
            int row = RootbeerGpu.getBlockIdxy() * TILE + y;
            float sum = 0;
            for (int start = 0; start < n; start += TILE) {
                float ofA = row < n && start + x < n ? a[row * n + start + x] : 0;
                float ofB = column < n && start + y < n ? b[(start + y) * n + column] : 0;
                RootbeerGpu.setSharedFloat((y * TILE + x) * Float.BYTES, ofA);
                RootbeerGpu.setSharedFloat(TILE_OF_B + (y * TILE + x) * Float.BYTES, ofB);
                RootbeerGpu.syncthreads();
                for (int k = 0; k < TILE; k++) {
                    sum += RootbeerGpu.getSharedFloat((y * TILE + k) * Float.BYTES)
                            * RootbeerGpu.getSharedFloat(TILE_OF_B + (k * TILE + x) * Float.BYTES);
                }
                RootbeerGpu.syncthreads();
            }
            if (row < n && column < n) {
                c[row * n + column] = sum;
            }
        }
    }

    @Override
    public String measure(Device device, boolean small) {
        // Rootbeer's statistics are in whole milliseconds, so a run must take many.
        int n = small ? 75 : 8192;
        int tiles = (n + TILE - 1) / TILE;
        TiledProduct ours = new TiledProduct(n, Noise.floats(n * n, 1), Noise.floats(n * n, 2), new float[n * n]);
        Tiled theirs = new Tiled(n, ours.a(), ours.b(), new float[n * n]);
        long ourMillis = median(() -> ours.runOn(device).kernelTime().toMillis());
        long theirMillis;
        try (Context context = new Rootbeer().createDefaultContext()) {
            context.setKernel(theirs);
            context.setThreadConfig(TILE, TILE, tiles, tiles, tiles * tiles * TILE * TILE);
            theirMillis = median(() -> {
                context.run();
                return context.getStats().getDriverExecTime();
            });
        }
        if (!Arrays.equals(ours.c(), theirs.c)) {
            throw new IllegalStateException("The two products differ");
        }
        return String.format(
                Locale.ROOT,
                "%d by %d floats: %d ms through Rootbeer's interface, %d ms through ours",
                n,
                n,
                theirMillis,
                ourMillis);
    }

    private static long median(LongSupplier run) {
        return LongStream.generate(run).limit(1 + RUNS).skip(1).sorted().toArray()[RUNS / 2];
    }
}
