package dev.sassafras.internal.compiled;

import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.ArrayUse;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.FieldUse;
import dev.sassafras.internal.jni.Slot;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a kernel's launches on one device have shown of its need for the JVM. */
final class HandBackHistory {
    private static final long FIRST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LEAST_PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    /** A kernel may be so many times slower than it was. */
    private static final int SLACK = 4;

    private static final int LONGEST_PAUSE = 256;

    final AtomicBoolean hasWarned = new AtomicBoolean();
    /** Whether one index might wait for another, since they share a volatile, an atomic or a lock. */
    final boolean mayWait;

    /** Whether its last launch that might have handed back did. */
    volatile boolean isExpected;
    /** When the JVM last ran a whole launch, or 0. */
    volatile double jvmNanosAnIndex;

    /** So many launches do without {@link Warming}. That doubles each time that it is in vain. */
    private int pause;

    private int nextPause = 1;

    HandBackHistory(CompiledKernel kernel) {
        int sharing = 0;
        for (FieldUse field : kernel.fields()) {
            sharing |= field.sharing();
        }
        for (ArrayUse use : kernel.arrayUses()) {
            sharing |= use.sharing();
        }
        for (Slot slot : kernel.slots()) {
            sharing |= slot instanceof Slot.StaticSlot named ? named.field().sharing() : 0;
        }
        this.mayWait = (sharing & (Abi.SHARING_GUARDED | Abi.SHARING_UPDATE)) != 0;
    }

    synchronized boolean mayWarm() {
        return pause == 0;
    }

    synchronized void noteWarming(boolean wasVain, boolean wasTried) {
        pause = wasVain ? nextPause : Math.max(0, pause - 1);
        nextPause = wasVain ? Math.min(2 * nextPause, LONGEST_PAUSE) : wasTried ? 1 : nextPause;
    }

    /**
     * For how long a kernel may run without some of its indices, before they are taken to be waited for. With the JVM's
     * own time as the bound, a wrong guess at most doubles the launch's.
     */
    long patienceNanos(int size, double deviceNanosAnIndex) {
        double least = jvmNanosAnIndex == 0 ? FIRST_PATIENCE_NANOS : LEAST_PATIENCE_NANOS;
        return (long) Math.max(least, size * Math.max(jvmNanosAnIndex, SLACK * deviceNanosAnIndex));
    }
}
