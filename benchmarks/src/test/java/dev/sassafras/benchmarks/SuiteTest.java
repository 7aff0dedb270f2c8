package dev.sassafras.benchmarks;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class SuiteTest {
    @Test
    void everySmallProblemGivesTheJvmsAnswerOnCpu() throws IOException, InterruptedException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(bytes, true, StandardCharsets.UTF_8);
        boolean passed = new Suite(List.of("--twins", "src/main/cuda", "--small"), "cpu", out).run();
        String report = bytes.toString(StandardCharsets.UTF_8);
        assertTrue(passed && report.contains("Saxpy") && report.contains("Transfer"), report);
    }

    @Test
    void oneWrongBitInASampledRowIsFound() {
        Output jvm = Output.of(new float[] {1, 2, 3, 4, 5, 0});
        Output.of(new float[] {1, 2, 9, 9, 5, 0}).requireEqual(jvm, 3, 2);
        assertThrows(
                IllegalStateException.class,
                () -> Output.of(new float[] {1, 2, 3, 4, 5, -0f}).requireEqual(jvm, 3, 2));
    }

    @Test
    void aTwinThatComputesSomethingElseIsFound() {
        new Twin(1, 1000.5, "256x1").requireChecksum(1000);
        assertThrows(IllegalStateException.class, () -> new Twin(1, 1010, "256x1").requireChecksum(1000));
        assertThrows(IllegalStateException.class, () -> new Twin(1, Double.NaN, "256x1").requireChecksum(1000));
    }
}
