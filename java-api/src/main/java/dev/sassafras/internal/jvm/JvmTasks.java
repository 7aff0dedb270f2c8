package dev.sassafras.internal.jvm;

import dev.sassafras.TaskKernel;
import dev.sassafras.TaskQueue;
import dev.sassafras.internal.context.TaskNode;
import dev.sassafras.internal.launch.Drain;
import java.util.ArrayList;
import java.util.List;

/** One launch of the task queue on the {@code jvm} device, in the same waves as on the others. */
final class JvmTasks {
    private JvmTasks() {}

    @SuppressWarnings("unchecked") // Device's signatures tie the kernel to its tasks and its queue.
    static void run(Drain launch, Loops loops) {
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
            loops.runRenumbered(wave.size(), (thread, i) -> {
                thread.index = first + i;
                wave.get(i).run(task -> kernel.run(task, queue), launch.hasHandler());
            });
            for (TaskNode node : wave) {
                node.settle(ready -> (ready.isForHost() ? launch.forHost() : next).add(ready));
            }
        }
    }
}
