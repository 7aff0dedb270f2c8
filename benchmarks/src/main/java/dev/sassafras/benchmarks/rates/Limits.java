package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.benchmarks.Rate;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Times cuBLAS and a bare copy, which bound the matrix products and the kernels that only move data. */
final class Limits implements Rate {
    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        if (!device.name().startsWith("gpu")) {
            return "measured only on a GPU";
        }
        Path source = Path.of(System.getProperty(TWINS_PROPERTY), "rates", "Limits.cu");
        Path program = Files.createTempFile("limits", "");
        program.toFile().deleteOnExit();
        run("nvcc", "-O3", "-arch=native", source.toString(), "-ldl", "-o", program.toString());
        return run(program.toString()).strip();
    }

    private static String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command[0] + " ended with status " + process.exitValue());
        }
        return output;
    }
}
