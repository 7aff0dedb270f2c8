package dev.sassafras.tests;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process that has run. */
public record Completed(List<String> command, int status, String out, String err) {
    private static final int MINUTES_ALLOWED = 10;

    /** Runs a command in a folder, where it leaves the files {@code stdout} and {@code stderr}. */
    static Completed run(Path folder, List<String> command) {
        Path out = folder.resolve("stdout");
        Path err = folder.resolve("stderr");
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            process.waitFor(MINUTES_ALLOWED, TimeUnit.MINUTES);
            int status = process.destroyForcibly().waitFor();
            return new Completed(command, status, read(out), read(err));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    /** Returns what it printed, if it succeeded. */
    public String output() {
        if (status != 0) {
            throw new AssertionError(this);
        }
        return out;
    }

    @Override
    public String toString() {
        return String.join(" ", command) + "\nended with status " + status + "\n" + out + err;
    }
}
