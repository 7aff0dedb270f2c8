package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.link.KernelFinder;
import dev.sassafras.internal.link.UnfitKernel;
import dev.sassafras.internal.walk.KeptData;
import java.util.Arrays;

/** A device's latest {@link Replay}s. Thread-safe. */
final class Replays {
    private static final int MOST = 32;

    private final String deviceName;
    private final NativeDevice device;
    private final HeapPool heaps;
    /** The newest first. It is replaced, never changed. */
    private volatile Replay[] known = {};

    Replays(String deviceName, NativeDevice device, HeapPool heaps) {
        this.deviceName = deviceName;
        this.device = device;
        this.heaps = heaps;
    }

    /** Runs the launch so that it can be repeated. Returns null, with nothing done, if it needs an {@link Execution}. */
    Measurements record(Launch launch, LoadedKernel kernel, KeptData data, Deadline deadline, long start) {
        Replay fresh = new Replay(launch, kernel, new LaunchResources(device, heaps));
        add(fresh);
        return fresh.record(launch, data, deadline, start);
    }

    /** Returns null if none of them has run the launch. */
    Measurements repeat(Launch launch, Deadline deadline) {
        for (Replay replay : known) {
            try {
                Measurements figures = replay.claim(launch)
                        ? replay.repeat(deviceName, launch.width(), launch.height(), launch.kernel(), deadline)
                        : null;
                if (figures != null) {
                    return figures;
                }
            } catch (UnfitKernel refusal) {
                KernelFinder.mend(launch, replay.kernel.linked, refusal);
                return null;
            }
        }
        return null;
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
