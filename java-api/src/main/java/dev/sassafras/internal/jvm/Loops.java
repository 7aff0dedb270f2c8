package dev.sassafras.internal.jvm;

import dev.sassafras.internal.Deadline;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;

/** Runs the parallel loops of one launch, one after another and under one deadline. */
final class Loops {
    private final Executor threads;
    private final Deadline deadline;
    private long spentNanos;

    Loops(Executor threads, Deadline deadline) {
        this.threads = threads;
        this.deadline = deadline;
    }

    void run(int size, IntConsumer body) {
        long start = System.nanoTime();
        new ParallelLoop(size, body).run(threads, deadline.after(spentNanos));
        spentNanos += System.nanoTime() - start;
    }

    /** For a body that gives its thread other indices than the loop's. Failures still rank by the loop's. */
    void runRenumbered(int size, ObjIntConsumer<KernelThread> body) {
        run(size, i -> {
            KernelThread thread = (KernelThread) Thread.currentThread();
            try {
                body.accept(thread, i);
            } finally {
                thread.index = i;
            }
        });
    }
}
