package dev.sassafras.internal.jvm;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Grids;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds out whether a launch's threads can never go on. */
final class Deadlocks {
    private Deadlocks() {}

    /** Returns what to throw, or null if a thread may yet go on. Needs the launch's lock, so that no wait can end. */
    static DeviceException find(Collection<GridThread> threads) {
        for (GridThread thread : threads) {
            if (!thread.isWaiting() && thread.carrier.getState() != Thread.State.BLOCKED) {
                return null;
            }
        }
        if (threads.isEmpty() || !holdTheAwaitedMonitors(threads)) {
            return null;
        }
        Map<String, String> firstForEachWait = new LinkedHashMap<>();
        threads.stream().sorted(Comparator.comparingInt(GridThread::index)).forEach(thread -> {
            String wait = thread.isWaiting() ? thread.awaited.meeting().description : "for a monitor";
            firstForEachWait.putIfAbsent(wait, "thread " + thread.index() + " waits " + wait);
        });
        return Grids.deadlock(String.join(", and ", firstForEachWait.values()));
    }

    /** Returns what to throw if one of them waits for ever for a lock of this thread's, other than the given monitor. */
    static DeviceException findWaitForCaller(List<Thread> workers, Object ownMonitor) {
        long[] ids = workers.stream()
                .filter(worker ->
                        worker.getState() == Thread.State.BLOCKED || worker.getState() == Thread.State.WAITING)
                .mapToLong(Thread::getId)
                .toArray();
        for (int i = 0; i < ids.length; i++) {
            ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(ids[i]);
            if (info != null
                    && info.getLockOwnerId() == Thread.currentThread().getId()
                    && info.getLockInfo().getIdentityHashCode() != System.identityHashCode(ownMonitor)) {
                return new DeviceException("An index on the JVM waits for " + info.getLockName()
                        + ", which the thread that launched it holds. Launch without holding it");
            }
        }
        return null;
    }

    /** A monitor that a host thread holds, or that has just been released, will let its waiter go on. */
    private static boolean holdTheAwaitedMonitors(Collection<GridThread> threads) {
        List<GridThread> blocked =
                threads.stream().filter(thread -> !thread.isWaiting()).toList();
        if (blocked.isEmpty()) {
            return true;
        }
        Set<Long> own = threads.stream().map(Deadlocks::id).collect(Collectors.toSet());
        long[] ids = blocked.stream().mapToLong(Deadlocks::id).toArray();
        // Asking for a frame makes the JVM look at all of them at one moment.
        for (ThreadInfo info : ManagementFactory.getThreadMXBean().getThreadInfo(ids, 1)) {
            if (info.getThreadState() != Thread.State.BLOCKED || !own.contains(info.getLockOwnerId())) {
                return false;
            }
        }
        return true;
    }

    private static long id(GridThread thread) {
        return thread.carrier.getId();
    }
}
