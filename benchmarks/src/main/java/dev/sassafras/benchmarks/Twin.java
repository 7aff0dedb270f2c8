package dev.sassafras.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What CUDA code reported: its median time, and the checksum of its first output.
 *
 * @param how a naive twin's best block shape, or the name of the expert code
 */
record Twin(double milliseconds, double checksum, String how) {
    static final Twin NONE = new Twin(Double.NaN, Double.NaN, "-");

    /** The twins fuse multiplications and additions, so their last bits differ. */
    private static final double TOLERANCE = 1e-3;

    static Process startBuilding(Path source, Path executable) throws IOException {
        ProcessBuilder nvcc = new ProcessBuilder(
                "nvcc", "-O3", "-arch=native", source.toString(), "-ldl", "-o", executable.toString());
        if (source.getParent().endsWith("fast")) {
            nvcc.command().add("--use_fast_math");
        }
        return nvcc.inheritIO().start();
    }

    /** By kind, which is "naive" or "expert". */
    static Map<String, Twin> run(Path executable, List<Integer> sizes) throws IOException, InterruptedException {
        ProcessBuilder program = new ProcessBuilder(executable.toString());
        sizes.forEach(size -> program.command().add(size.toString()));
        return Reference.output(program)
                .lines()
                .map(line -> line.split(" "))
                .collect(Collectors.toMap(
                        words -> words[0],
                        words -> new Twin(Double.parseDouble(words[1]), Double.parseDouble(words[2]), words[3])));
    }

    void requireChecksum(double expected) {
        if (!(Math.abs(checksum - expected) <= TOLERANCE * expected)) {
            throw new IllegalStateException(
                    "The checksum of " + how + " is " + checksum + ", but the kernel's " + expected);
        }
    }
}
