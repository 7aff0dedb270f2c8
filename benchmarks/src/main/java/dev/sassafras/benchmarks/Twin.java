package dev.sassafras.benchmarks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a CUDA twin reported: its median time with its best block shape, and the checksum of its first output. */
record Twin(double milliseconds, double checksum, String block) {
    /** The twins fuse multiplications and additions, so their last bits differ. */
    private static final double TOLERANCE = 1e-3;

    static Process startBuilding(Path source, Path executable) throws IOException {
        return new ProcessBuilder("nvcc", "-O3", "-arch=native", source.toString(), "-o", executable.toString())
                .inheritIO()
                .start();
    }

    static Twin run(Path executable, List<Integer> sizes) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(executable.toString()));
        sizes.forEach(size -> command.add(size.toString()));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String[] words = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .strip()
                .split(" ");
        if (process.waitFor() != 0) {
            throw new IOException(command + " ended with status " + process.exitValue());
        }
        return new Twin(Double.parseDouble(words[0]), Double.parseDouble(words[1]), words[2]);
    }

    void requireChecksum(double expected) {
        if (!(Math.abs(checksum - expected) <= TOLERANCE * expected)) {
            throw new IllegalStateException("The twin's checksum is " + checksum + ", but the kernel's " + expected);
        }
    }
}
