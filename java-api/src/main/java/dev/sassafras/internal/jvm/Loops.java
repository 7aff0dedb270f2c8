package dev.sassafras.internal.jvm;

import dev.sassafras.TaskKernel;
import dev.sassafras.TaskQueue;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Initialisers;
import dev.sassafras.internal.context.KernelContext;
import dev.sassafras.internal.context.TaskNode;
import dev.sassafras.internal.launch.Drain;
import dev.sassafras.internal.launch.InRounds;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.launch.Remainder;
import dev.sassafras.internal.launch.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Runs any launch but a grid as parallel loops, one after another and under one deadline. */
final class Loops {
    private static final int STRETCHES_SHIFT = 10;

    private final Executor threads;
    private final Deadline deadline;
    /** Other threads would wait for a class that this one initialises, or for a lock that it holds. */
    private final boolean staysOnThread;

    private long spentNanos;

    Loops(Executor threads, Deadline deadline, boolean staysOnThread) {
        this.staysOnThread = staysOnThread || Initialisers.isRunningOne();
        this.threads = threads;
        this.deadline = deadline;
    }

    void run(Launch launch) {
        if (launch instanceof Loop loop) {
            run(loop.size(), loop.body());
        } else if (launch instanceof Reduction reduction) {
            reduce(reduction);
        } else if (launch instanceof InRounds rounds) {
            IntStream.range(0, rounds.rounds()).forEach(round -> run(rounds.round(round)));
        } else if (launch instanceof Scan scan) {
            new JvmScan(scan.kernel(), this).scan(scan.values(), scan.size());
        } else {
            drain((Drain) launch);
        }
    }

    void run(int size, IntConsumer body) {
        long start = System.nanoTime();
        if (staysOnThread) {
            runHere(size, body, deadline.after(spentNanos));
        } else {
            new ParallelLoop(size, body).run(threads, deadline.after(spentNanos));
        }
        spentNanos += System.nanoTime() - start;
    }

    void run(Launch launch, Remainder rest) {
        int[] parts = rest.parts();
        if (launch instanceof Reduction reduction) {
            Object[] totals = rest.totals();
            total(reduction, rest.shift(), parts, totals);
            if (totals != null) {
                combine(reduction, totals);
            }
        } else {
            IntConsumer body = ((Loop) launch).body();
            runRenumbered(parts.length, (thread, i) -> {
                thread.index = parts[i];
                body.accept(parts[i]);
            });
        }
    }

    private void reduce(Reduction reduction) {
        int shift = reduction.shift(Reduction.stretchShift(reduction.size(), STRETCHES_SHIFT));
        int count = Reduction.stretches(reduction.size(), shift);
        run(reduction, new Remainder(IntStream.range(0, count).toArray(), shift, new Object[count]));
    }

    /** @param totals null if nobody wants them */
    private void total(Reduction reduction, int shift, int[] stretches, Object[] totals) {
        runRenumbered(stretches.length, (thread, i) -> {
            int first = stretches[i] << shift;
            thread.index = first;
            Object total = reduction.total(first, Math.min(1 << shift, reduction.size() - first), index -> {
                Deadline.checkInterrupt();
                thread.begin(index);
                return index;
            });
            if (totals != null) {
                totals[stretches[i]] = total;
            }
        });
    }

    private void combine(Reduction reduction, Object[] totals) {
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
    private void runRenumbered(int size, ObjIntConsumer<JvmContext> body) {
        run(size, i -> {
            JvmContext thread = (JvmContext) KernelContext.current();
            try {
                body.accept(thread, i);
            } finally {
                thread.index = i;
            }
        });
    }

    private static void runHere(int size, IntConsumer body, Deadline deadline) {
        long start = System.nanoTime();
        try (JvmContext context = new JvmContext(JvmContext.Parent.current())) {
            for (int i = 0; i < size; i++) {
                deadline.check(deadline.isUnlimited() ? 0 : System.nanoTime() - start);
                context.begin(i);
                body.accept(i);
            }
        }
    }
}
