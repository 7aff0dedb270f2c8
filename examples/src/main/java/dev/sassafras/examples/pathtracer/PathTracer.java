package dev.sassafras.examples.pathtracer;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Draws a scene on the best device and with a parallel stream, and writes it to the PNG file that is named. */
public final class PathTracer {
    private static final int WIDTH = 960;
    private static final int HEIGHT = 540;
    private static final int PATHS = 16;

    private PathTracer() {}

    public static void main(String[] args) throws IOException {
        Path file = Path.of(args.length > 0 ? args[0] : "path-tracer.png");
        Scene scene = Scene.marbles();
        int[] picture = new int[WIDTH * HEIGHT];
        System.out.printf("Tracing %d x %d pixels, %d paths each%n", WIDTH, HEIGHT, PATHS);

        try (Device device = Device.open()) {
            if (!device.name().startsWith("gpu")) {
                System.out.printf("No GPU is in use: this runs on the processor, on the device %s%n", device.name());
            }
            LaunchStats stats = draw(device, scene, picture, WIDTH, HEIGHT, PATHS);
            System.out.printf(
                    "%-16s %8.1f ms, of which the kernel %.1f ms%n",
                    "device " + device.name(),
                    stats.totalTime().toNanos() / 1e6,
                    stats.kernelTime().toNanos() / 1e6);
        }
        Png.write(file, picture, WIDTH, HEIGHT);

        int[] streamed = new int[WIDTH * HEIGHT];
        long start = System.nanoTime();
        IntStream.range(0, streamed.length)
                .parallel()
                .forEach(i -> streamed[i] = scene.pixel(i % WIDTH, i / WIDTH, WIDTH, HEIGHT, PATHS));
        System.out.printf(
                "%-16s %8.1f ms, on %d cores%n",
                "parallel stream",
                (System.nanoTime() - start) / 1e6,
                Runtime.getRuntime().availableProcessors());

        if (!Arrays.equals(picture, streamed)) {
            throw new IllegalStateException("The pictures differ at pixel " + Arrays.mismatch(picture, streamed));
        }
        System.out.println("Both drew the same picture: " + file);
    }

    static LaunchStats draw(Device device, Scene scene, int[] picture, int width, int height, int paths) {
        return device.forEach(
                width, height, (x, y) -> picture[y * width + x] = scene.pixel(x, y, width, height, paths));
    }
}
