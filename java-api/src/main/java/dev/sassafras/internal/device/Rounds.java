package dev.sassafras.internal.device;

import dev.sassafras.LaunchStats;
import dev.sassafras.TaskKernel;
import dev.sassafras.TaskQueue;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.context.TaskNode;
import dev.sassafras.internal.launch.Drain;
import dev.sassafras.internal.launch.Items;
import dev.sassafras.internal.launch.Launch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Lets the device and the handler take turns until no task is left. The handler runs only between launches, so an
 * attempt that a device abandons and repeats has never reached it.
 */
public final class Rounds<T> {
    private final TaskKernel<T> kernel;
    private final BiConsumer<? super T, TaskQueue<T>> handler;
    private final TaskQueue<T> queue;
    private final Function<Launch, LaunchStats> device;
    private final Queue<TaskNode> forHost = new ArrayDeque<>();
    private List<TaskNode> forDevice = new ArrayList<>();

    /** The handler may be null. */
    Rounds(
            TaskKernel<T> kernel,
            BiConsumer<? super T, TaskQueue<T>> handler,
            TaskQueue<T> queue,
            Function<Launch, LaunchStats> device) {
        this.kernel = kernel;
        this.handler = handler;
        this.queue = queue;
        this.device = device;
    }

    LaunchStats drain(List<? extends T> tasks) {
        for (T task : tasks) {
            if (task == null) {
                throw new NullPointerException("Task " + forDevice.size() + " is null");
            }
            forDevice.add(TaskNode.root(task));
        }
        Measurements total = new Measurements();
        do {
            total.add(launch());
            while (!forHost.isEmpty()) {
                Deadline.checkInterrupt();
                TaskNode node = forHost.remove();
                node.run(this::handle, true);
                node.settle(this::schedule);
            }
        } while (!forDevice.isEmpty());
        return total;
    }

    private LaunchStats launch() {
        List<TaskNode> wave = forDevice;
        forDevice = new ArrayList<>();
        Object[] tasks = new Object[wave.size()];
        for (int i = 0; i < tasks.length; i++) {
            tasks[i] = wave.get(i).task();
            wave.get(i).hold();
        }
        Drain launch =
                new Drain(kernel, queue, Items.of(Arrays.asList(tasks)), wave, handler != null, new ArrayList<>());
        LaunchStats stats = device.apply(launch);
        forHost.addAll(launch.forHost());
        for (TaskNode node : wave) {
            node.release(this::schedule);
        }
        return stats;
    }

    @SuppressWarnings("unchecked") // The queue's type says what was put in it.
    private void handle(Object task) {
        handler.accept((T) task, queue);
    }

    private void schedule(TaskNode node) {
        (node.isForHost() ? forHost : forDevice).add(node);
    }
}
