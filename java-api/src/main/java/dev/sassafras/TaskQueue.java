package dev.sassafras;

import dev.sassafras.internal.context.TaskNode;

/**
 * Takes further tasks from the task that is running. A task is <i>done</i> when it has returned, and its children and
 * its continuation are done. Each method throws {@link IllegalStateException} outside a task, and {@link
 * NullPointerException} for null.
 */
public final class TaskQueue<T> {
    // Stored kernels hold this class's layout, so it has no fields: the thread knows which task it is running.
    TaskQueue() {}

    /** Adds a child, which runs in a later wave and sees all that the running task has written. */
    public void add(T child) {
        TaskNode.running().add(child, false);
    }

    /**
     * Adds a child that the handler runs, on the host.
     *
     * @throws IllegalStateException if the launch has no handler
     */
    public void addForHost(T child) {
        TaskNode.running().add(child, true);
    }

    /**
     * Names the running task's continuation. It runs when all the children are done, and sees all that they wrote.
     *
     * @throws IllegalStateException if the running task has named one already
     */
    public void then(T continuation) {
        TaskNode.running().then(continuation);
    }
}
