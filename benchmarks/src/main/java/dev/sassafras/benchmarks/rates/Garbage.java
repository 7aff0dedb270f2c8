package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.IndexKernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Rate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Kernels that allocate a hundred times their heap; and smaller launches of them, with and without collecting. */
final class Garbage implements Rate {
    private static final String LIMIT = "sassafras.heap.max";
    private static final int LAUNCHES = 3;
    private static final int TREE_DEPTH = 9;
    /** The launches that fit the heap when it has no limit do this part of the work. */
    private static final int FITTING_PART = 32;
    /** This part would fit a large card, but is too much for the heap in which nothing is freed. */
    private static final int COLLECTING_PART = 4;

    private record Tree(Tree left, Tree right, int value) {
        static Tree of(int depth, int seed) {
            return depth == 0 ? null : new Tree(of(depth - 1, seed * 3), of(depth - 1, seed + 7), seed);
        }

        static int sum(Tree tree) {
            return tree == null ? 0 : sum(tree.left) * 31 + sum(tree.right) + tree.value;
        }
    }

    /** Makes a kernel that does so much work in each index, and stores one answer. */
    private interface Work {
        IndexKernel into(int[] answers, int amount);
    }

    @Override
    public String measure(Device device, boolean small) {
        System.setProperty(LIMIT, small ? "1m" : "1g");
        try (Device capped = Device.open(device.name())) {
            int indices = small ? 4096 : 36 << 20;
            int rounds = small ? 32 : 1344;
            int threads = small ? 16 : 4096;
            Work words = (answers, amount) -> i -> answers[i] = countWords(i, amount);
            Work trees = (answers, amount) -> i -> answers[i] = buildTrees(i, amount);
            return "Heap of " + System.getProperty(LIMIT) + ". Strings and maps: " + run(capped, words, indices, 24)
                    + compare(device, capped, words, indices / FITTING_PART, 24)
                    + unlimited(device, words, indices / COLLECTING_PART, 24) + ". Trees: "
                    + run(capped, trees, threads, rounds)
                    + compare(device, capped, trees, threads, rounds / FITTING_PART)
                    + unlimited(device, trees, threads, rounds / COLLECTING_PART);
        }
    }

    private static String run(Device device, Work work, int indices, int amount) {
        int[] answers = new int[indices];
        int[] expected = new int[indices];
        LaunchStats stats = device.forEach(indices, work.into(answers, amount));
        long start = System.nanoTime();
        IntStream.range(0, indices).parallel().forEach(work.into(expected, amount)::run);
        double streamSeconds = (System.nanoTime() - start) / 1e9;
        if (!Arrays.equals(answers, expected)) {
            throw new IllegalStateException("Index " + Arrays.mismatch(answers, expected) + " differs from the JVM's");
        }
        return String.format(
                Locale.ROOT,
                "%,d indices allocate %.1f GiB in %.2f s, the stream in %.2f s; peak %d MiB, %,d collections",
                indices,
                stats.bytesAllocated() / 0x1p30,
                stats.kernelTime().toNanos() / 1e9,
                streamSeconds,
                stats.peakHeapBytes() >> 20,
                stats.collections());
    }

    private static String compare(Device unlimited, Device capped, Work work, int indices, int amount) {
        IndexKernel kernel = work.into(new int[indices], amount);
        Launches fitting = Launches.repeat(LAUNCHES, () -> unlimited.forEach(indices, kernel));
        Launches collecting = Launches.repeat(LAUNCHES, () -> capped.forEach(indices, kernel));
        return String.format(
                Locale.ROOT,
                "; %.1f GiB in %.1f ms, and in %.1f ms with no limit",
                collecting.all().get(LAUNCHES - 1).bytesAllocated() / 0x1p30,
                1e3 * collecting.medianSeconds(LaunchStats::kernelTime),
                1e3 * fitting.medianSeconds(LaunchStats::kernelTime));
    }

    private static String unlimited(Device device, Work work, int indices, int amount) {
        IndexKernel kernel = work.into(new int[indices], amount);
        Launches launches = Launches.repeat(LAUNCHES, () -> device.forEach(indices, kernel));
        return String.format(
                Locale.ROOT,
                "; %.1f GiB in %.1f ms with no limit",
                launches.all().get(LAUNCHES - 1).bytesAllocated() / 0x1p30,
                1e3 * launches.medianSeconds(LaunchStats::kernelTime));
    }

    private static int countWords(int index, int words) {
        Map<String, Integer> counts = new HashMap<>();
        int answer = 0;
        for (int k = 0; k < words; k++) {
            String word = "word" + (index + k * k) % 19;
            Integer before = counts.get(word);
            counts.put(word, before == null ? k : before + k);
            answer = answer * 31 + word.hashCode() + counts.get(word);
        }
        return answer;
    }

    private static int buildTrees(int index, int rounds) {
        Tree[] recent = new Tree[2];
        int answer = 0;
        for (int round = 0; round < rounds; round++) {
            recent[round % 2] = Tree.of(TREE_DEPTH, index + round);
            answer = answer * 31 + Tree.sum(recent[(round + 1) % 2]);
        }
        return answer;
    }
}
