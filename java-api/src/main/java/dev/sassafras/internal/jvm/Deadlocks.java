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

/** Finds out whether none of a grid's threads can go on. */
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
