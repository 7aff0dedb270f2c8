package dev.sassafras.internal.jvm;

import dev.sassafras.TaskKernel;
import dev.sassafras.TaskQueue;
import dev.sassafras.internal.Launch;
import dev.sassafras.internal.tasks.Round;
import dev.sassafras.internal.tasks.TaskNode;
import java.util.ArrayList;
import java.util.List;

/** One launch of the task queue on the {@code jvm} device, in the same waves as on the others. */
final class JvmTasks {
    private JvmTasks() {}

    @SuppressWarnings("unchecked") // Device's signatures tie the kernel to its tasks and its queue.
    static void run(Launch launch, Loops loops) {
        TaskKernel<Object> kernel = (TaskKernel<Object>) launch.arguments()[0];
        Object[] tasks = (Object[]) launch.arguments()[1];
        TaskQueue<Object> queue = (TaskQueue<Object>) launch.arguments()[2];
        Round round = Round.of(launch);
        List<TaskNode> next = new ArrayList<>();
        for (int i = 0; i < tasks.length; i++) {
            next.add(round.firstWave().get(i).child(tasks[i], false));
        }
        int started = 0;
        while (!next.isEmpty()) {
            List<TaskNode> wave = List.copyOf(next);
            next.clear();
            int first = started;
            started += wave.size();
            loops.runRenumbered(wave.size(), (thread, i) -> {
                thread.index = first + i;
                wave.get(i).run(task -> kernel.run(task, queue), round.hasHandler());
            });
            for (TaskNode node : wave) {
                node.settle(ready -> (ready.isForHost() ? round.forHost() : next).add(ready));
            }
        }
    }
}
