package dev.sassafras.internal.jvm;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Initialisers;
import dev.sassafras.internal.context.KernelContext;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;

/** Runs the parallel loops of one launch, one after another and under one deadline. */
final class Loops {
    private final Executor threads;
    private final Deadline deadline;
    private final boolean isUnderInitialiser = Initialisers.isRunningOne();
    private long spentNanos;

    Loops(Executor threads, Deadline deadline) {
        this.threads = threads;
        this.deadline = deadline;
    }

    void run(int size, IntConsumer body) {
        long start = System.nanoTime();
        if (isUnderInitialiser) {
            runHere(size, body, deadline.after(spentNanos));
        } else {
            new ParallelLoop(size, body).run(threads, deadline.after(spentNanos));
        }
        spentNanos += System.nanoTime() - start;
    }

    /** For a body that gives its thread other indices than the loop's. Failures still rank by the loop's. */
    void runRenumbered(int size, ObjIntConsumer<KernelContext> body) {
        run(size, i -> {
            KernelContext thread = KernelContext.current();
            try {
                body.accept(thread, i);
            } finally {
                thread.index = i;
            }
        });
    }

    private static void runHere(int size, IntConsumer body, Deadline deadline) {
        long start = System.nanoTime();
        try (KernelContext context = new JvmContext(Thread.currentThread().getContextClassLoader())) {
            for (int i = 0; i < size; i++) {
                deadline.check(deadline.isUnlimited() ? 0 : System.nanoTime() - start);
                context.index = i;
                body.accept(i);
            }
        }
    }
}
