package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.host.HostLocks;
import dev.sassafras.internal.host.Reachable;
import dev.sassafras.internal.host.Sessions;
import dev.sassafras.internal.jni.Role;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Remainder;
import dev.sassafras.internal.resident.HostVisit;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Runs the JVM's share of a launch. The launching thread does that itself if it is soon done, or if it holds a lock or
 * owns a confined arena:
 * a device's indices may take those, and other threads could not.
 */
record JvmShare(CompiledBackend device, Launch launch) {
    /** About what it costs to look for locks and to wake other threads. */
    private static final long ALONE_NANOS = TimeUnit.MICROSECONDS.toNanos(500);
    /** So many indices tell how long the rest will take. */
    private static final int SAMPLE = 8;
    /** The JVM can list a thread's locks only by walking its whole heap, so they are looked for among so many objects. */
    private static final int NEAR_OBJECTS = 1024;

    /** The kept data is on the host meanwhile. */
    void withKeptData(Runnable work) {
        if (device.plans.kept.heap.isEmpty()) {
            work.run();
        } else {
            HostVisit.run(device.plans.kept.heap, arguments(), work);
        }
    }

    /** @param rest null for the whole launch */
    void run(Remainder rest, Deadline deadline) {
        // An index that outlasts a timeout can be left behind only on another thread.
        if (rest != null && launch instanceof Loop && deadline.isUnlimited()) {
            int[] indices = rest.parts();
            int done = 0;
            long start = System.nanoTime();
            do {
                device.jvm.execute(launch, Remainder.of(indices[done++]), deadline, true);
            } while (done < indices.length
                    && (done < SAMPLE || (System.nanoTime() - start) / done * (indices.length - done) < ALONE_NANOS)
                    && System.nanoTime() - start < 2 * ALONE_NANOS);
            if (done == indices.length) {
                return;
            }
            rest = Remainder.of(Arrays.copyOfRange(indices, done, indices.length));
        }
        device.jvm.execute(launch, rest, deadline, holdsLock());
    }

    private boolean holdsLock() {
        Reachable near = new Reachable(arguments());
        near.addStaticFields(launch.kernel().getClass().getNestHost());
        Object object;
        for (int count = 0; count < NEAR_OBJECTS && (object = near.next()) != null; count++) {
            if (HostLocks.standsForLock(object) && HostLocks.isHeldByCurrentThread(object)
                    || Sessions.isConfinedToThisThread(object)) {
                return true;
            }
        }
        return HostLocks.holdsAnyMonitor();
    }

    private List<Object> arguments() {
        return Arrays.stream(Role.values())
                .filter(role -> role != Role.RESULTS)
                .map(launch::argument)
                .toList();
    }
}
