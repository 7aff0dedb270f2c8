package dev.sassafras.examples.pathtracer;

import static dev.sassafras.examples.EveryDevice.onEveryDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class PathTracerTest {
    private static final int WIDTH = 64;
    private static final int HEIGHT = 36;
    private static final int PATHS = 4;

    private final Scene scene = Scene.marbles();
    private final int[] expected = IntStream.range(0, WIDTH * HEIGHT)
            .map(i -> scene.pixel(i % WIDTH, i / WIDTH, WIDTH, HEIGHT, PATHS))
            .toArray();

    @TestFactory
    Stream<DynamicTest> everyDeviceDrawsWhatPlainJavaDraws() {
        return onEveryDevice(device -> {
            int[] picture = new int[WIDTH * HEIGHT];
            PathTracer.draw(device, scene, picture, WIDTH, HEIGHT, PATHS);
            assertArrayEquals(expected, picture);
        });
    }

    @Test
    void vectorArithmeticAllocatesNothing() throws IOException, InterruptedException {
        Process inspect = new ProcessBuilder(
                        System.getProperty("sassafras.test.compiler"),
                        "inspect",
                        "target/kernels.jar",
                        "--kernel",
                        "pathtracer")
                .redirectErrorStream(true)
                .start();
        String report = new String(inspect.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, inspect.waitFor(), report);
        assertTrue(report.contains("PathTracer.lambda$draw"), report);
        // The variant for recursion beyond the stack allocates its frames.
        assertEquals(
                List.of(false),
                report.lines()
                        .filter(line -> line.contains("for any launch:"))
                        .map(line -> line.contains("allocates"))
                        .toList(),
                report);
    }

    @Test
    void imageIoReadsThePng(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("picture.png");
        Png.write(file, expected, WIDTH, HEIGHT);
        int[] read = ImageIO.read(file.toFile()).getRGB(0, 0, WIDTH, HEIGHT, null, 0, WIDTH);
        assertArrayEquals(
                expected, Arrays.stream(read).map(pixel -> pixel & 0xffffff).toArray());
    }
}
