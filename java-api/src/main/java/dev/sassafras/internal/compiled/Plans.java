package dev.sassafras.internal.compiled;

import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.launch.Arguments;
import dev.sassafras.internal.types.TypeIds;
import dev.sassafras.internal.walk.KeptData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A device's latest {@link Plan}s. Thread-safe. */
final class Plans {
    private static final int MOST = 64;

    final KeptData kept;

    private final NativeDevice device;
    private final HeapPool heaps;
    private final LaunchQueue queue;
    /** The newest first. It is replaced, never changed. */
    private volatile Plan[] known = {};

    Plans(NativeDevice device, HeapPool heaps, LaunchQueue queue, TypeIds ids) {
        this.device = device;
        this.heaps = heaps;
        this.queue = queue;
        this.kept = new KeptData(
                device,
                bytes -> heaps.allocateBeside(bytes, "A part of the resident data"),
                ids,
                // These refer to kept objects, so they go whenever any of those does.
                () -> retire(plan -> plan.kept.graph.reach != null),
                queue::await);
    }

    /** Gives an earlier launch's plan if one fits, and else a new one. The caller {@linkplain Plan#giveBack gives it back}. */
    Plan take(Arguments arguments, LoadedKernel kernel) {
        for (Plan plan : known) {
            if (plan.kernel == kernel && plan.takeOver(arguments)) {
                Mechanism.PLAN_FOUND.fire();
                return plan;
            }
        }
        Plan fresh = new Plan(arguments, kernel, kept, openResources(), queue);
        if (!fresh.isRetired()) {
            add(fresh);
        }
        return fresh;
    }

    LaunchResources openResources() {
        return new LaunchResources(device, heaps);
    }

    void retireUnusedSince(long nanos) {
        retire(plan -> plan.lastUse - nanos <= 0);
    }

    private synchronized void retire(Predicate<Plan> isUnwanted) {
        List<Plan> rest = new ArrayList<>();
        for (Plan plan : known) {
            if (plan.isRetired() || isUnwanted.test(plan)) {
                plan.retire();
            } else {
                rest.add(plan);
            }
        }
        known = rest.toArray(new Plan[0]);
    }

    private synchronized void add(Plan fresh) {
        List<Plan> next = new ArrayList<>(List.of(fresh));
        Plan oldest = fresh;
        for (Plan plan : known) {
            if (plan.isRetired() || plan.kept.isObsolete()) {
                plan.retire();
            } else {
                next.add(plan);
                oldest = plan.lastUse - oldest.lastUse < 0 ? plan : oldest;
            }
        }
        if (next.size() > MOST) {
            next.remove(oldest);
            oldest.retire();
        }
        known = next.toArray(new Plan[0]);
    }
}
