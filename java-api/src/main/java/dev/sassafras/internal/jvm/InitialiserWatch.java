package dev.sassafras.internal.jvm;

import dev.sassafras.DeviceException;
import dev.sassafras.Kernel;
import dev.sassafras.internal.Initialisers;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Collection;
import java.util.List;

/**
 * For a grid that is launched from a static initialiser: finds out whether its other Java threads are held up by that
 * initialiser, which in turn waits for them. The JVM shows such a thread as runnable, but it uses no time.
 */
final class InitialiserWatch {
    private static final int STILL_LOOKS = 100;

    private final List<String> classes = Initialisers.running();
    private long lastNanos = -1;
    private int stillLooks;

    /** Whether no other thread could even enter the kernel, since it is a lambda of one of those classes. */
    boolean excludesOthers(Kernel kernel) {
        return classes.stream().anyMatch(name -> kernel.getClass().getName().startsWith(name + "$$Lambda"));
    }

    boolean findsStandstill(Collection<GridThread> threads) {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        long nanos = 0;
        boolean hasSuspect = false;
        for (GridThread thread : threads) {
            if (!thread.isWaiting()) {
                nanos += bean.getThreadCpuTime(thread.carrier.getId());
                hasSuspect = hasSuspect || seemsToRun(bean.getThreadInfo(thread.carrier.getId()));
            }
        }
        // The times are negative where the JVM does not measure them.
        stillLooks = hasSuspect && nanos >= 0 && nanos == lastNanos ? stillLooks + 1 : 0;
        lastNanos = nanos;
        return stillLooks >= STILL_LOOKS;
    }

    DeviceException refusal() {
        return new DeviceException("A grid whose threads wait for each other cannot run on jvm from the static"
                + " initialiser of " + classes.get(0) + ": each needs a Java thread, and the JVM lets no other thread"
                + " use a class until its initialiser has ended. Launch it afterwards, or put the kernel in a class"
                + " that uses no class which is being initialised");
    }

    private static boolean seemsToRun(ThreadInfo thread) {
        return thread != null && thread.getThreadState() == Thread.State.RUNNABLE && !thread.isInNative();
    }
}
