package dev.sassafras.benchmarks.objects;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.examples.pathtracer.Scene;

/** The example's scene: records, sealed interfaces and recursion. */
final class PathTracer implements Benchmark {
    private static final int PATHS = 32;

    @Override
    public Problem create(boolean small) {
        int width = small ? 64 : 1920;
        int height = small ? 36 : 1080;
        Scene scene = Scene.marbles();
        int[] picture = new int[width * height];
        return Problem.plane(
                        width,
                        height,
                        (x, y) -> picture[y * width + x] = scene.pixel(x, y, width, height, PATHS),
                        Output.of(picture))
                .sampledEvery(3);
    }
}
