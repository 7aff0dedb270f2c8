package dev.sassafras.tests.generator;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The command behind {@code scripts/random-programs}, which describes it. */
public final class RandomPrograms {
    private static final int BATCH = 50;

    private RandomPrograms() {}

    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        List<String> words = List.of(args).subList(1, args.length);
        String call = String.join(" ", words);
        Batch batch = new Batch(folder, System.getenv().getOrDefault("SASSAFRAS_DEVICE", "cpu"));
        if (call.matches("check \\d+ \\d+")) {
            long first = Long.parseLong(words.get(1));
            long last = Long.parseLong(words.get(2));
            List<String> failures = check(batch, first, last);
            batch.firings().kernels().forEach((name, count) -> System.out.printf("%-20s %d%n", name, count));
            System.out.println(last - first + 1 - failures.size() + " passed, " + failures.size() + " failed on "
                    + batch.device());
            System.exit(failures.isEmpty() ? 0 : 1);
        } else if (call.matches("write \\d+ \\d+")) {
            long first = Long.parseLong(words.get(1));
            batch.write(first, texts(first, Long.parseLong(words.get(2))));
        } else if (call.matches("shrink \\d+")) {
            System.exit(shrink(batch, Long.parseLong(words.get(1))) ? 0 : 1);
        } else {
            System.err.println("usage: random-programs check FIRST LAST | write FIRST LAST | shrink SEED");
            System.exit(2);
        }
    }

    /** Prints and returns a line for each seed that fails. */
    static List<String> check(Batch batch, long first, long last) {
        List<String> failures = new ArrayList<>();
        for (long start = first; start <= last; start += BATCH) {
            List<Verdict> verdicts = batch.check(texts(start, Math.min(last, start + BATCH - 1)));
            for (int k = 0; k < verdicts.size(); k++) {
                Verdict verdict = verdicts.get(k);
                if (verdict.kind() != Verdict.Kind.PASSED) {
                    String line = "seed " + (start + k) + " " + verdict.kind() + ": " + verdict.detail();
                    System.out.println(line);
                    failures.add(line);
                }
            }
        }
        return failures;
    }

    static List<String> texts(long first, long last) {
        return LongStream.rangeClosed(first, last)
                .mapToObj(seed -> Generator.program(seed).text(Map.of()))
                .toList();
    }

    private static boolean shrink(Batch batch, long seed) {
        Verdict.Kind kind = batch.check(texts(seed, seed)).get(0).kind();
        if (kind == Verdict.Kind.PASSED) {
            System.out.println("Seed " + seed + " passes on " + batch.device());
            return false;
        }
        String smallest = Shrinker.shrink(
                Generator.program(seed),
                texts -> batch.check(texts).stream()
                        .map(verdict -> verdict.kind() == kind)
                        .toList());
        Verdict verdict = batch.check(List.of(smallest)).get(0);
        System.out.println(Generator.source(Runner.className(0), smallest));
        System.out.println(verdict.kind() + ": " + verdict.detail());
        System.out.println("Its source, classes and jar are in " + batch.folder());
        return true;
    }
}
