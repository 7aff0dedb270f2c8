package dev.sassafras.device;

import dev.sassafras.TaskKernel;
import dev.sassafras.TaskQueue;
import dev.sassafras.internal.jni.Abi;

/**
 * One wave of the task queue: the tasks that the wave before it added. A task and all that waits for it never run in
 * the same wave, so the end of a pass is the only ordering that they need.
 */
@Unchecked
@SuppressWarnings("unchecked")
final class Tasks {
    private Tasks() {}

    static void run(int thread) {
        ThreadState.index(PassDrivers.word(Abi.PASS_FIRST_TASK) + thread);
        long record = record(running());
        if (PassDrivers.word(Abi.PASS_FIRST_TASK) == 0) {
            fill(record, ((Object[]) Raw.items())[thread], ~thread, 0);
        }
        if (Raw.loadInt(record, Abi.TASK_IS_FOR_HOST) == 0) {
            Object task = Raw.loadHandedOver(record, Abi.TASK_OBJECT);
            ((TaskKernel<Object>) Raw.kernel()).run(task, (TaskQueue<Object>) Raw.queue());
            if (Raw.loadLong(record, Abi.TASK_PENDING) == 0) {
                finish(record);
            }
        }
    }

    @Replaces("dev/sassafras/TaskQueue.add(Ljava/lang/Object;)V")
    static void add(TaskQueue<?> queue, Object child) {
        check(child);
        addChild(child, 0);
    }

    @Replaces("dev/sassafras/TaskQueue.addForHost(Ljava/lang/Object;)V")
    static void addForHost(TaskQueue<?> queue, Object child) {
        check(child);
        if (PassDrivers.word(Abi.PASS_STEP) != Abi.STEP_TASKS_WITH_HANDLER) {
            throw new IllegalStateException("A task was added for the host, but the launch has no handler");
        }
        Raw.storeRelaxed(Raw.launchBlock(), Abi.LAUNCH_HAS_HOST_TASKS, 1);
        addChild(child, 1);
    }

    @Replaces("dev/sassafras/TaskQueue.then(Ljava/lang/Object;)V")
    static void then(TaskQueue<?> queue, Object continuation) {
        check(continuation);
        long record = record(running());
        if (Raw.loadLong(record, Abi.TASK_CONTINUATION) != 0) {
            throw new IllegalStateException("The task has named a continuation already");
        }
        Raw.handOver(record, Abi.TASK_CONTINUATION, continuation);
    }

    private static void check(Object task) {
        if (PassDrivers.word(Abi.PASS_STEP) < Abi.STEP_TASKS) {
            throw new IllegalStateException("A task queue was used outside a task");
        }
        if (task == null) {
            throw new NullPointerException("The task is null");
        }
    }

    private static void addChild(Object child, int isForHost) {
        long record = record(running());
        Raw.store(record, Abi.TASK_PENDING, Raw.loadLong(record, Abi.TASK_PENDING) + 1);
        append(child, running(), isForHost);
    }

    /** For a task that has returned and whose children are done. Its continuation takes its place under its parent. */
    private static void finish(long record) {
        int parent;
        do {
            parent = Raw.loadInt(record, Abi.TASK_PARENT);
            if (Raw.loadLong(record, Abi.TASK_CONTINUATION) != 0) {
                append(Raw.loadHandedOver(record, Abi.TASK_CONTINUATION), parent, 0);
                return;
            }
            record = record(parent);
        } while (parent >= 0 && Raw.getAndAdd(record, Abi.TASK_PENDING, -1) == 1);
    }

    private static void append(Object task, int parent, int isForHost) {
        long number = PassDrivers.word(Abi.PASS_SIZE) + Raw.getAndAdd(Raw.launchBlock(), Abi.LAUNCH_ADDED_TASKS, 1);
        if (number >= PassDrivers.word(Abi.PASS_TASK_CAPACITY)) {
            Stopping.rerun(Abi.RERUN_TASKS);
        }
        fill(record((int) number), task, parent, isForHost);
    }

    private static void fill(long record, Object task, int parent, int isForHost) {
        Raw.handOver(record, Abi.TASK_OBJECT, task);
        Raw.store(record, Abi.TASK_CONTINUATION, 0L);
        Raw.store(record, Abi.TASK_PARENT, parent);
        Raw.store(record, Abi.TASK_IS_FOR_HOST, isForHost);
        Raw.store(record, Abi.TASK_PENDING, 0L);
    }

    private static int running() {
        return (int) ThreadState.index();
    }

    private static long record(int number) {
        return PassDrivers.word(Abi.PASS_SCRATCH) + (long) number * Abi.TASK_BYTES;
    }
}
