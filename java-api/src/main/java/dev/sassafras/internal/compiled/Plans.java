package dev.sassafras.internal.compiled;

import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.launch.Arguments;
import dev.sassafras.internal.types.TypeIds;
import dev.sassafras.internal.walk.KeptData;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** A device's latest {@link Plan}s. Thread-safe. */
final class Plans {
    private static final int MOST = 64;

    final KeptData kept;
    final LaunchQueue queue;

    private final NativeDevice device;
    private final HeapPool heaps;
    /** The newest first. */
    private final List<Plan> known = new CopyOnWriteArrayList<>();

    Plans(NativeDevice device, HeapPool heaps, TypeIds ids) {
        this.device = device;
        this.heaps = heaps;
        this.queue = new LaunchQueue(openResources());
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
            retire(plan -> plan.kept.isObsolete());
            if (known.size() >= MOST) {
                retireUnusedSince(
                        known.stream().mapToLong(plan -> plan.lastUse).min().orElse(0));
            }
            known.add(0, fresh);
        }
        return fresh;
    }

    LaunchResources openResources() {
        return new LaunchResources(device, heaps);
    }

    void retireUnusedSince(long nanos) {
        retire(plan -> plan.lastUse - nanos <= 0);
    }

    private void retire(Predicate<Plan> isUnwanted) {
        for (Plan plan : known) {
            if (plan.isRetired() || isUnwanted.test(plan)) {
                known.remove(plan);
                plan.retire();
            }
        }
    }
}
