package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.Survivors;
import dev.sassafras.internal.context.TaskNode;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.launch.Drain;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Runs a pass for each wave of tasks, and then fetches those that are for the host, with all that wait for them. */
final class TaskPasses extends Passes {
    private static final int FIRST_CAPACITY = 1 << 20;
    private static final int GROWTH = 4;

    private final Drain round;
    private long capacity;
    private long records;
    /** How many tasks the last attempt had, or wanted. */
    private long count;
    /** The number of the first task of the wave that is running. */
    private long first;
    /** The address of a copy of the records, if any task is for the host. */
    private long copy;

    TaskPasses(Run run, Drain launch) {
        super(run);
        this.round = launch;
        this.count = launch.size();
    }

    @Override
    void runAll() {
        if (count > Integer.MAX_VALUE) {
            throw new OutOfMemoryError("A launch has at most 2147483647 tasks");
        }
        if (count > capacity) {
            capacity = Math.min(Math.max(FIRST_CAPACITY, count * GROWTH), Integer.MAX_VALUE);
            records = resources.allocate(capacity * Abi.TASK_BYTES);
        }
        set(Abi.PASS_SCRATCH, records);
        set(Abi.PASS_SIZE, launch.size());
        set(Abi.PASS_TASK_CAPACITY, capacity);
        int step = round.hasHandler() ? Abi.STEP_TASKS_WITH_HANDLER : Abi.STEP_TASKS;
        count = launch.size();
        boolean goesOn = true;
        for (first = 0; goesOn && first < count; ) {
            set(Abi.PASS_FIRST_TASK, first);
            goesOn = step(step, (int) (count - first));
            first = count;
            count = launch.size() + run.outcome.getLong(Abi.LAUNCH_ADDED_TASKS);
        }
    }

    @Override
    boolean mayRunOutOfRoom() {
        return true;
    }

    @Override
    void findRoots(Survivors survivors, int done) {
        long added = run.outcome.getLong(Abi.LAUNCH_ADDED_TASKS);
        survivors.readRecords(records, launch.size() + added, Abi.TASK_BYTES, (number, record) -> {
            boolean hasRun = number < first + done;
            // A task of the first wave fills its own record.
            if (!hasRun && number < launch.size()) {
                return;
            }
            if (!hasRun || Raw.getInt(null, record + Abi.TASK_IS_FOR_HOST) != 0) {
                survivors.add(Raw.getLong(null, record + Abi.TASK_OBJECT));
            }
            if (Raw.getLong(null, record + Abi.TASK_PENDING) != 0) {
                survivors.add(Raw.getLong(null, record + Abi.TASK_CONTINUATION));
            }
        });
    }

    @Override
    void fetch(Arrivals arrivals) {
        if (run.outcome.getInt(Abi.LAUNCH_HAS_HOST_TASKS) == 0) {
            return;
        }
        copy = resources.allocateStaging(count * Abi.TASK_BYTES);
        resources.stream().download(copy, records, count * Abi.TASK_BYTES);
        resources.stream().finish();
        for (long record = copy; record < copy + count * Abi.TASK_BYTES; record += Abi.TASK_BYTES) {
            if (Raw.getInt(null, record + Abi.TASK_IS_FOR_HOST) != 0) {
                arrivals.complete(Raw.getLong(null, record + Abi.TASK_OBJECT));
            }
            if (Raw.getLong(null, record + Abi.TASK_PENDING) != 0) {
                arrivals.complete(Raw.getLong(null, record + Abi.TASK_CONTINUATION));
            }
        }
    }

    @Override
    void finish(Arrivals arrivals) {
        Map<Integer, TaskNode> waiting = new HashMap<>();
        for (int number = 0; copy != 0 && number < count; number++) {
            long record = copy + (long) number * Abi.TASK_BYTES;
            if (Raw.getInt(null, record + Abi.TASK_IS_FOR_HOST) != 0) {
                TaskNode parent = node(Raw.getInt(null, record + Abi.TASK_PARENT), waiting, arrivals);
                round.forHost().add(parent.child(arrivals.complete(Raw.getLong(null, record + Abi.TASK_OBJECT)), true));
            }
        }
    }

    /** The node of a task that waits for its children, made along with those of its ancestors that have none yet. */
    private TaskNode node(int number, Map<Integer, TaskNode> waiting, Arrivals arrivals) {
        Deque<Integer> descent = new ArrayDeque<>();
        while (number >= 0 && !waiting.containsKey(number)) {
            descent.push(number);
            number = Raw.getInt(null, copy + (long) number * Abi.TASK_BYTES + Abi.TASK_PARENT);
        }
        TaskNode node = number < 0 ? round.firstWave().get(~number) : waiting.get(number);
        for (int next : descent) {
            node = node.child(null, false);
            waiting.put(next, node);
            long continuation = Raw.getLong(null, copy + (long) next * Abi.TASK_BYTES + Abi.TASK_CONTINUATION);
            if (continuation != 0) {
                node.then(arrivals.complete(continuation));
            }
        }
        return node;
    }
}
