package dev.sassafras.internal.launch;

import dev.sassafras.TaskKernel;
import dev.sassafras.TaskQueue;
import dev.sassafras.internal.context.TaskNode;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Role;
import java.util.List;
import java.util.Objects;

/**
 * One launch of the task queue.
 *
 * @param items the tasks of the first wave
 * @param firstWave their nodes
 * @param forHost where a device leaves the tasks for the host, each hanging from the first wave's node that it descends
 *     from, by way of the tasks that wait for it
 */
public record Drain(
        TaskKernel<?> kernel,
        TaskQueue<?> queue,
        Items items,
        List<TaskNode> firstWave,
        boolean hasHandler,
        List<TaskNode> forHost)
        implements Launch {
    public Drain {
        Objects.requireNonNull(kernel, "kernel");
    }

    @Override
    public Operation operation() {
        return Operation.DRAIN;
    }

    @Override
    public Object argument(Role role) {
        return role == Role.QUEUE ? queue : Launch.super.argument(role);
    }
}
