package dev.sassafras.tests.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;

/** Checks many programs, with a {@link Batch} on each core. */
final class Campaign {
    /** Enough to make up for the starts of a JVM and of a GPU's context. */
    private static final int LARGEST_BATCH = 250;

    private static final int PROGRESS_EVERY = 2000;

    private final Batch batch;
    private final LongFunction<String> textOf;
    private final AtomicInteger checked = new AtomicInteger();
    private final long start = System.nanoTime();

    private Campaign(Batch batch, LongFunction<String> textOf) {
        this.batch = batch;
        this.textOf = textOf;
    }

    /** Prints a line for each program that fails as soon as that is known, and returns them all in order. */
    static List<String> check(Batch batch, List<Long> numbers, LongFunction<String> textOf) {
        Campaign campaign = new Campaign(batch, textOf);
        int cores = Runtime.getRuntime().availableProcessors();
        ExecutorService workers = Executors.newFixedThreadPool(cores);
        try {
            List<CompletableFuture<List<String>>> results = new ArrayList<>();
            for (int first = 0; first < numbers.size(); ) {
                // They shrink towards the end, so that all cores finish together.
                int rest = numbers.size() - first;
                int size = Math.min(rest, Math.max(16, Math.min(LARGEST_BATCH, rest / (2 * cores))));
                List<Long> part = numbers.subList(first, first + size);
                results.add(CompletableFuture.supplyAsync(() -> campaign.checkBatch(part), workers));
                first += size;
            }
            return results.stream().flatMap(result -> result.join().stream()).toList();
        } finally {
            workers.shutdownNow();
        }
    }

    private List<String> checkBatch(List<Long> numbers) {
        List<Verdict> verdicts = batch.inFolder(Thread.currentThread().getName())
                .check(numbers.stream().map(textOf::apply).toList());
        List<String> failures = new ArrayList<>();
        for (int k = 0; k < verdicts.size(); k++) {
            Verdict verdict = verdicts.get(k);
            if (verdict.kind() != Verdict.Kind.PASSED) {
                failures.add(numbers.get(k) + " " + verdict.kind() + ": " + verdict.detail());
            }
        }
        failures.forEach(System.out::println);
        int done = checked.addAndGet(numbers.size());
        if (done / PROGRESS_EVERY > (done - numbers.size()) / PROGRESS_EVERY) {
            System.out.println("(" + done + " checked in " + (System.nanoTime() - start) / 1_000_000_000 + " s)");
        }
        return failures;
    }
}
