package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.events.Events.Phase;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.kept.KeptUses;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.stage.StagedGraph;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/**
 * Consecutive launches that need nothing of the host between them, so that the device gets them all at once. Each kernel
 * first looks whether the one before has failed or was stopped, unless that is sure not to be. Their blocks lie side by side, and go up in one copy.
 */
final class Chain {
    static final int MOST_LINKS = 256;

    private final CompiledBackend device;
    private final LaunchResources resources;
    private final List<Link> links;
    private final KeptUses kept;
    private final String name;
    /** One link for each kernel. */
    private final Collection<Link> kernels;

    private boolean isPlaced;
    private int sampled;

    private Chain(CompiledBackend device, List<Link> links) {
        this.device = device;
        this.resources = device.plans.openResources();
        this.links = links;
        this.kept = new KeptUses(
                device.plans.kept.heap, links.stream().map(link -> link.kept).toList());
        this.name = "a chain of " + links.size() + " recorded launches";
        this.kernels = links.stream()
                .collect(Collectors.toMap(link -> link.kernel, link -> link, (first, later) -> first))
                .values();
    }

    /** Of as many of the first launches as it can take; null if there are none. */
    static Chain of(CompiledBackend device, List<Launch> launches) {
        List<Link> links = new ArrayList<>();
        Chain chain = null;
        try (LaunchResources trial = device.plans.openResources()) {
            gather(device, launches, trial, links);
            if (!links.isEmpty()) {
                chain = new Chain(device, links);
                device.chains.add(chain);
            }
        } finally {
            if (chain == null) {
                links.forEach(link -> link.kept.graph.close());
            }
        }
        return chain;
    }

    int length() {
        return links.size();
    }

    /** Returns false, with no kernel run, if a launch no longer fits. After that or an exception it must be closed. */
    boolean run(Deadline deadline, Measurements figures) {
        Stopwatch stopwatch = new Stopwatch();
        if (!kernels.stream().allMatch(Link::isFresh)) {
            return false;
        }
        boolean isQuiet = kept.acquire();
        try {
            if (!stage(isQuiet, stopwatch.figures)) {
                return false;
            }
            runKernels(deadline, stopwatch);
        } finally {
            kept.release();
            links.forEach(Link::rest);
        }
        figures.add(stopwatch.figures);
        Mechanism.CHAINED.fire();
        return true;
    }

    /** Closing twice does no harm. */
    synchronized void close() {
        if (device.chains.contains(this)) {
            resources.close();
            links.forEach(link -> link.kept.graph.close());
            device.chains.remove(this);
        }
    }

    private static void gather(CompiledBackend device, List<Launch> launches, LaunchResources trial, List<Link> links) {
        Set<Member> written = new HashSet<>();
        for (Launch launch : launches) {
            Link link;
            try {
                link = Link.of(device, launch, trial);
            } catch (RuntimeException refusal) {
                // Once those before it have run, the launch on its own mends that, or reports it.
                return;
            }
            if (link == null) {
                return;
            } else if (!Collections.disjoint(written, link.kept.takenFields)) {
                // Its parameters are known only when the kernels before it have ended.
                link.kept.graph.close();
                return;
            }
            links.add(link);
            written.addAll(link.kept.graph.reach.writtenFields);
        }
    }

    /** While the kept data is quiet, the constant links only take turns to sample it for forgotten uploads. */
    private boolean stage(boolean isQuiet, Measurements figures) {
        if (!isPlaced) {
            Region region = new Region();
            long signals = resources.allocateStaging(Abi.SIGNAL_BYTES);
            Raw.putInt(null, signals + Abi.SIGNAL_STOP, 0);
            links.forEach(link -> link.moveTo(region, signals));
            isPlaced = true;
        }
        int firstChanged = -1;
        int lastChanged = -1;
        sampled = (sampled + 1) % links.size();
        for (int place = 0; place < links.size(); place++) {
            Link link = links.get(place);
            if (isQuiet && link.isConstant && place != sampled) {
                continue;
            }
            if (!link.refresh(place, place == 0 ? null : links.get(place - 1))) {
                return false;
            } else if (link.takeChanges()) {
                firstChanged = firstChanged < 0 ? place : firstChanged;
                lastChanged = place;
            }
        }
        if (!isQuiet) {
            kept.noteChecked(links.stream()
                    .filter(link -> link.isConstant)
                    .map(link -> link.kept)
                    .toList());
        }
        if (firstChanged >= 0) {
            figures.bytesUploaded += upload(links.subList(firstChanged, lastChanged + 1));
        }
        return true;
    }

    private long upload(List<Link> some) {
        for (Link link : some) {
            Raw.putLong(
                    null,
                    link.staged.staging + Abi.LAUNCH_SEED,
                    ThreadLocalRandom.current().nextLong());
        }
        StagedGraph first = some.get(0).staged;
        StagedGraph last = some.get(some.size() - 1).staged;
        long bytes = last.device + last.placement.stagedBytes - first.device;
        resources.stream().upload(first.device, first.staging, bytes);
        return bytes;
    }

    private void runKernels(Deadline deadline, Stopwatch stopwatch) {
        boolean hasSucceeded = false;
        stopwatch.begin(name);
        try {
            device.plans.queue.await();
            stopwatch.enter(Phase.KERNEL);
            resources.watch(deadline, 0);
            resources.stream().launchChain();
            resources.awaitKernel(null);
            stopwatch.figures.kernelNanos = stopwatch.lap();
            if (resources.isAlarmed()) {
                throw Throwables.rethrow(failure());
            }
            hasSucceeded = true;
        } finally {
            if (!hasSucceeded) {
                resources.stream().stop();
            }
            stopwatch.end(device.name(), links.size(), hasSucceeded);
        }
    }

    private Throwable failure() {
        return links.stream()
                .map(Link::fetchFailure)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }

    /** Gives each link's block the same place in one block of the device's and in one of staging memory. */
    private final class Region implements LaunchMemory {
        private final long start;
        private final long stagingStart;
        private long offset;
        private long end;
        private boolean isStagingDue;

        Region() {
            long bytes = links.stream()
                    .mapToLong(link -> aligned(link.staged.placement.totalBytes))
                    .sum();
            this.start = resources.allocate(bytes);
            this.stagingStart = resources.allocateStaging(bytes);
        }

        @Override
        public DeviceStream stream() {
            return resources.stream();
        }

        @Override
        public boolean isHosts() {
            return resources.isHosts();
        }

        @Override
        public long allocate(long bytes) {
            offset = end;
            end += aligned(bytes);
            isStagingDue = true;
            return start + offset;
        }

        /** The first after a block is that block's copy. */
        @Override
        public long allocateStaging(long bytes) {
            long address = isStagingDue ? stagingStart + offset : resources.allocateStaging(bytes);
            isStagingDue = false;
            return address;
        }

        private static long aligned(long bytes) {
            return Layout.align(bytes, Abi.ALLOCATION_ALIGNMENT);
        }
    }
}
