package dev.sassafras.internal.tasks;

import dev.sassafras.internal.Launch;
import java.util.List;

/**
 * One launch of the task queue. A device leaves in it the tasks for the host, each hanging from the first wave's node
 * that it descends from, by way of the tasks that wait for it.
 */
public record Round(List<TaskNode> firstWave, boolean hasHandler, List<TaskNode> forHost) {
    /** It follows the arguments that the kernel takes. */
    public static Round of(Launch launch) {
        return (Round) launch.arguments()[3];
    }
}
