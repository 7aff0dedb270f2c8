package dev.sassafras.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;

/** Builds and runs a C program that times GMP. It prints its seconds, and a checksum of its results. */
public final class Gmp {
    public static final String ABSENT = "absent, or no gcc to link it";

    private Gmp() {}

    /** Returns nothing if the program, one of the twins in {@code rates}, cannot be built. */
    public static OptionalDouble seconds(String file, String input, long checksum)
            throws IOException, InterruptedException {
        Path source = Path.of(System.getProperty(Rate.TWINS_PROPERTY), "rates", file);
        Path program = Files.createTempFile("gmp", "");
        program.toFile().deleteOnExit();
        List<String> build = List.of(
                "env", "gcc", "-O2", "-fopenmp", source.toString(), "-l:libgmp.so.10", "-o", program.toString());
        if (new ProcessBuilder(build).inheritIO().start().waitFor() != 0) {
            return OptionalDouble.empty();
        }
        Process process = new ProcessBuilder(program.toString()).start();
        try (Writer writer = process.outputWriter()) {
            writer.write(input);
        }
        String[] words = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).split("\\s");
        if (process.waitFor() != 0 || Long.parseLong(words[1]) != checksum) {
            throw new IllegalStateException("GMP's results are not the JVM's");
        }
        return OptionalDouble.of(Double.parseDouble(words[0]));
    }
}
