package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Launch;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.graph.KeptData;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.Arrays;

/** A device's latest {@link Replay}s. Thread-safe. */
final class Replays {
    private static final int MOST = 32;

    private final NativeDevice device;
    private final HeapPool heaps;
    /** The newest first. It is replaced, never changed. */
    private volatile Replay[] known = {};

    Replays(NativeDevice device, HeapPool heaps) {
        this.device = device;
        this.heaps = heaps;
    }

    /** Returns null, with nothing done, if the launch needs an {@link Execution}. */
    Measurements run(Launch launch, LoadedKernel kernel, KeptData data, Deadline deadline, long start) {
        for (Replay replay : known) {
            if (replay.kernel == kernel && replay.claim()) {
                Measurements figures = replay.run(launch, data, deadline, start);
                if (figures != null) {
                    return figures;
                }
            }
        }
        Replay fresh = new Replay(kernel, new LaunchResources(device, heaps));
        add(fresh);
        return fresh.run(launch, data, deadline, start);
    }

    /** They refer to kept objects, so they go whenever any of those does. */
    synchronized void clear() {
        for (Replay replay : known) {
            replay.retire();
        }
        known = new Replay[0];
    }

    private synchronized void add(Replay fresh) {
        Replay[] next = new Replay[MOST];
        next[0] = fresh;
        int count = 1;
        for (Replay replay : known) {
            if (count == MOST) {
                replay.retire();
            } else if (!replay.isRetired()) {
                next[count++] = replay;
            }
        }
        known = Arrays.copyOf(next, count);
    }
}
