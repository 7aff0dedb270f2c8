package dev.sassafras.benchmarks;

import dev.sassafras.Device;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A CUDA program in {@code rates}, which prints what a {@link Rate} is compared with. */
public record Reference(Path program) {
    /** Returns nothing unless the device is a GPU. */
    public static Optional<Reference> build(Device device, String name) throws IOException, InterruptedException {
        if (!device.name().startsWith("gpu")) {
            return Optional.empty();
        }
        Path source = Path.of(System.getProperty(Rate.TWINS_PROPERTY), "rates", name + ".cu");
        Path program = Files.createTempFile(name, "");
        program.toFile().deleteOnExit();
        output(new ProcessBuilder("nvcc", "-O3", "-arch=native", source.toString(), "-ldl", "-o", program.toString()));
        return Optional.of(new Reference(program));
    }

    /** A new JVM like this one, which runs the class's {@code main}. */
    public static ProcessBuilder java(Class<?> main, String... arguments) {
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
        java.command().addAll(List.of(arguments));
        return java;
    }

    public static String output(ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command.command().get(0) + " ended with status " + process.exitValue());
        }
        return output.strip();
    }

    public String run() throws IOException, InterruptedException {
        return output(new ProcessBuilder(program.toString()));
    }
}
