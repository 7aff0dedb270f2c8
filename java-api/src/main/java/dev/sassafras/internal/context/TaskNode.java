package dev.sassafras.internal.context;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** A task on the host, with what waits for it. While it runs, only its own thread touches it. */
public final class TaskNode {
    static final ThreadLocal<TaskNode> RUNNING = new ThreadLocal<>();

    private final Object task;
    private final TaskNode parent;
    private final boolean isForHost;

    private Object continuation;
    /** How many children are not done. */
    private int pending;

    private List<TaskNode> added;
    private boolean hasHandler;

    private TaskNode(Object task, TaskNode parent, boolean isForHost) {
        this.task = task;
        this.parent = parent;
        this.isForHost = isForHost;
    }

    public static TaskNode root(Object task) {
        return new TaskNode(task, null, false);
    }

    public static TaskNode running() {
        TaskNode node = RUNNING.get();
        if (node == null) {
            throw new IllegalStateException("A task queue was used outside a task");
        }
        return node;
    }

    public void add(Object child, boolean isForHost) {
        Objects.requireNonNull(child, "The task is null");
        if (isForHost && !hasHandler) {
            throw new IllegalStateException("A task was added for the host, but the launch has no handler");
        }
        added.add(child(child, isForHost));
    }

    public void then(Object task) {
        Objects.requireNonNull(task, "The task is null");
        if (continuation != null) {
            throw new IllegalStateException("The task has named a continuation already");
        }
        continuation = task;
    }

    /** Makes a node that this one waits for. */
    public TaskNode child(Object task, boolean isForHost) {
        pending++;
        return new TaskNode(task, this, isForHost);
    }

    public Object task() {
        return task;
    }

    public boolean isForHost() {
        return isForHost;
    }

    /** Gives the task to the code that runs it. */
    public void run(Consumer<Object> code, boolean hasHandler) {
        this.hasHandler = hasHandler;
        added = new ArrayList<>();
        TaskNode outer = RUNNING.get();
        RUNNING.set(this);
        try {
            code.accept(task);
        } finally {
            RUNNING.set(outer);
        }
    }

    /** After {@link #run}, and on one thread at a time: passes on the tasks that can run now. */
    public void settle(Consumer<TaskNode> ready) {
        added.forEach(ready);
        added = null;
        finishIfFree(ready);
    }

    /** Keeps it from finishing until {@link #release}, as a child would. */
    public void hold() {
        pending++;
    }

    public void release(Consumer<TaskNode> ready) {
        pending--;
        finishIfFree(ready);
    }

    /** A continuation takes the place of its task under the parent. */
    private void finishIfFree(Consumer<TaskNode> ready) {
        for (TaskNode node = this; node.pending == 0; node = node.parent) {
            if (node.continuation != null) {
                ready.accept(new TaskNode(node.continuation, node.parent, false));
                return;
            }
            if (node.parent == null) {
                return;
            }
            node.parent.pending--;
        }
    }
}
