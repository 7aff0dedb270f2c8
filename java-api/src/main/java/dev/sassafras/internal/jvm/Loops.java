package dev.sassafras.internal.jvm;

import dev.sassafras.TaskKernel;
import dev.sassafras.TaskQueue;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Initialisers;
import dev.sassafras.internal.context.KernelContext;
import dev.sassafras.internal.context.TaskNode;
import dev.sassafras.internal.launch.Drain;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.launch.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;

/** Runs any launch but a grid as parallel loops, one after another and under one deadline. */
final class Loops {
    private static final int STRETCHES_SHIFT = 10;

    private final Executor threads;
    private final Deadline deadline;
    private final boolean isUnderInitialiser = Initialisers.isRunningOne();
    private long spentNanos;

    Loops(Executor threads, Deadline deadline) {
        this.threads = threads;
        this.deadline = deadline;
    }

    void run(Launch launch) {
        if (launch instanceof Loop loop) {
            run(loop.size(), loop.body());
        } else if (launch instanceof Reduction reduction) {
            reduce(reduction);
        } else if (launch instanceof Scan scan) {
            new JvmScan(scan.kernel(), this).scan(scan.values(), scan.size());
        } else {
            drain((Drain) launch);
        }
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

    void run(int[] indices, IntConsumer body) {
        runRenumbered(indices.length, (thread, i) -> {
            thread.index = indices[i];
            body.accept(indices[i]);
        });
    }

    private void reduce(Reduction reduction) {
        int size = reduction.size();
        int shift = reduction.shift(Reduction.stretchShift(size, STRETCHES_SHIFT));
        Object[] totals = new Object[Reduction.stretches(size, shift)];
        runRenumbered(totals.length, (thread, stretch) -> {
            int first = stretch << shift;
            thread.index = first;
            totals[stretch] = reduction.total(first, Math.min(1 << shift, size - first), index -> {
                Deadline.checkInterrupt();
                thread.index = index;
                return index;
            });
        });
        run(1, only -> reduction.results()[0] = reduction.tree(i -> totals[i], 0, totals.length));
    }

    /** In the same waves as on the other devices. */
    @SuppressWarnings("unchecked") // Device's signatures tie the kernel to its tasks and its queue.
    private void drain(Drain launch) {
        TaskKernel<Object> kernel = (TaskKernel<Object>) launch.kernel();
        Object[] tasks = launch.items().array();
        TaskQueue<Object> queue = (TaskQueue<Object>) launch.queue();
        List<TaskNode> next = new ArrayList<>();
        for (int i = 0; i < tasks.length; i++) {
            next.add(launch.firstWave().get(i).child(tasks[i], false));
        }
        int started = 0;
        while (!next.isEmpty()) {
            List<TaskNode> wave = List.copyOf(next);
            next.clear();
            int first = started;
            started += wave.size();
            runRenumbered(wave.size(), (thread, i) -> {
                thread.index = first + i;
                wave.get(i).run(task -> kernel.run(task, queue), launch.hasHandler());
            });
            for (TaskNode node : wave) {
                node.settle(ready -> (ready.isForHost() ? launch.forHost() : next).add(ready));
            }
        }
    }

    /** For a body that gives its thread other indices than the loop's. Failures still rank by the loop's. */
    private void runRenumbered(int size, ObjIntConsumer<KernelContext> body) {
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
