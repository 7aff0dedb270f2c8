package dev.sassafras;

/** Runs the tasks of {@link Device#drain(java.util.List, TaskKernel)}. */
@FunctionalInterface
public interface TaskKernel<T> {
    /**
     * Runs one task.
     *
     * @param task the task, never null
     * @param queue takes its children and its continuation
     */
    void run(T task, TaskQueue<T> queue);
}
