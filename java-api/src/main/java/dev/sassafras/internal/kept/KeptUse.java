package dev.sassafras.internal.kept;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.resident.Claims;
import dev.sassafras.internal.resident.Copier;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.resident.KeptObject;
import dev.sassafras.internal.resident.Rewiring;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.KeptData;
import dev.sassafras.internal.walk.KeptValues;
import dev.sassafras.internal.walk.Reach;
import dev.sassafras.internal.walk.Walk;
import java.lang.reflect.Array;
import java.util.concurrent.locks.Lock;

/**
 * One launch's hold on the kept objects that it can reach, if any, from its walk to its end. The launch calls {@link
 * #check}, {@link #prepareAttempt} for each attempt, and {@link #commit} if one succeeds.
 *
 * <p>What an attempt may write is copied first if it may be run again, stores references or takes locks. Closing
 * without a commit undoes such an attempt. Any other can have stored only numbers, and those stand.
 */
public final class KeptUse implements KeptValues, AutoCloseable {
    public final HostGraph graph;

    private final KeptHeap heap;
    private final LaunchMemory memory;
    /** Null if the launch meets no kept object. */
    private final Reach reach;

    private long ticket;
    private Copier copier;
    private long snapshot;
    private long listBytes;
    private Rewiring rewiring;
    private KeptExtents extents;
    private long start;
    private boolean isUndoneOnFailure;
    /** Whether an attempt has begun, and is neither committed nor undone. */
    private boolean isUnsettled;

    private boolean ownsGraph = true;

    private KeptUse(HostGraph graph, KeptHeap heap, LaunchMemory memory, long start) {
        this.start = start;
        this.graph = graph;
        this.heap = heap;
        this.memory = memory;
        this.reach = graph.reach;
        this.ticket = reach == null ? 0 : heap.chunks.launchStarted();
        graph.keptValues = this;
    }

    /** Walks the arguments, and waits until nothing else uses their kept objects in a way that conflicts. */
    public static KeptUse begin(Launch launch, TransferPlan plan, KeptData data, LaunchMemory memory) {
        if (data.heap.isEmpty()) {
            return new KeptUse(Walk.from(launch, plan), data.heap, memory, 0);
        }
        long listBytes = launch.items() == null ? 0 : data.heap.lists.keep(launch.items());
        Lock structure = data.heap.structure.readLock();
        Claims held = Claims.NONE;
        while (true) {
            HostGraph graph = null;
            Claims needed;
            long start = System.nanoTime();
            boolean isLocked = false;
            try {
                Claims.lockForLaunch(structure);
                isLocked = true;
                graph = Walk.from(launch, plan, data);
                needed = graph.reach == null ? Claims.NONE : graph.reach.claims;
                if (!held.locks().equals(needed.locks())) {
                    held.release();
                    held = Claims.NONE;
                }
                if (held != Claims.NONE || needed.tryAcquire(0)) {
                    held = needed;
                    KeptUse use = new KeptUse(graph, data.heap, memory, start);
                    use.listBytes = listBytes;
                    graph = null;
                    held = Claims.NONE;
                    return use;
                }
            } finally {
                if (isLocked) {
                    structure.unlock();
                }
                held.release();
                if (graph != null) {
                    graph.close();
                }
            }
            // Whoever has the data now may rewire it, so the walk is repeated afterwards.
            held = needed.tryAcquire(Long.MAX_VALUE) ? needed : Claims.NONE;
        }
    }

    /**
     * Opens a closed use again with no walk, for a launch whose one argument is the subject. The graph must have been
     * left open. Returns false if the subject does not fit, or its kept objects are in use.
     */
    public boolean resume(Object subject, Retrace retrace, long start) {
        this.start = start;
        Lock structure = heap.structure.readLock();
        Claims.lockForLaunch(structure);
        try {
            if (!retrace.bind(subject, heap) || !reach.claims.tryAcquire(0)) {
                return false;
            }
            ticket = heap.chunks.launchStarted();
            return true;
        } finally {
            structure.unlock();
        }
    }

    /** Makes closing the graph the caller's task. */
    public void leaveGraphOpen() {
        ownsGraph = false;
    }

    /** Call this once the graph is staged, before the first attempt. It refuses data that the host has changed. */
    public void check(StagedGraph staged, int width, int height) {
        if (reach == null) {
            return;
        }
        if (extents == null) {
            extents = new KeptExtents(staged, heap.chunks);
            isUndoneOnFailure = reach.plan.kernel.compiled().usesMonitors() || storesReferences(staged);
        }
        reach.admit(graph, extents.of(width, height), start);
    }

    /** Call this before each attempt. It undoes the one before. */
    public void prepareAttempt(boolean again, boolean mayBeRepeated) {
        if (reach == null) {
            return;
        }
        if (again) {
            undo();
        }
        if ((mayBeRepeated || isUndoneOnFailure) && snapshot == 0 && !reach.written.isEmpty()) {
            long copy = memory.allocate(reach.writtenSpans().totalBytes());
            reach.writtenSpans().save(memory.stream(), copy);
            snapshot = copy;
        }
        isUnsettled = true;
    }

    /**
     * Takes back all of the last attempt, at any point before {@link #commit}. It must have been prepared as one that may
     * be repeated.
     */
    public void undo() {
        if (!isUnsettled) {
            return;
        }
        if (snapshot == 0 && !reach.written.isEmpty()) {
            throw new DeviceException(
                    "The kernel " + reach.plan.kernel.compiled().name()
                            + " asked to be run again on resident data of which there is no copy. This is a bug in Sassafras");
        }
        abandonAttempt();
    }

    /** Call this after a kernel has succeeded, before the write-back. */
    public void findRewiring(Arrivals arrivals) {
        if (reach != null && reach.rewirable.totalBytes() > 0) {
            Rewiring found = new Rewiring(heap, copier(), reach.rewirable, arrivals::complete);
            rewiring = found.isEmpty() ? null : found;
        }
    }

    /** Call this after the write-back. */
    public void commit() {
        if (reach != null) {
            heap.values.forget(reach.writtenFields);
            if (rewiring != null) {
                rewiring.apply();
            }
            isUnsettled = false;
        }
    }

    public long bytesUploaded() {
        return listBytes + (copier == null ? 0 : copier.bytesUploaded());
    }

    public long bytesDownloaded() {
        return copier == null ? 0 : copier.bytesDownloaded();
    }

    @Override
    public void close() {
        if (ownsGraph) {
            graph.close();
        }
        if (reach == null) {
            return;
        }
        boolean isRewired = rewiring != null && rewiring.isApplied();
        try {
            if (isUnsettled && !isRewired) {
                abandonAttempt();
            }
            if (extents != null) {
                reach.watch().noteEnd(start);
            }
        } finally {
            dropRewiring();
            if (copier != null) {
                copier.close();
                copier = null;
            }
            reach.claims.release();
            heap.chunks.launchEnded(ticket);
        }
        if (isRewired) {
            heap.compact();
        }
    }

    /** Null unless the kernel has changed references in kept objects. */
    public Rewiring rewiring() {
        return rewiring;
    }

    @Override
    public long evaluate(Parameter parameter, int firstStep, KeptObject start) {
        KeptObject object = start;
        for (int step = firstStep; step < parameter.fields().length; step++) {
            int index = parameter.fields()[step];
            Member field = object == null
                    ? null
                    : reach.plan.of(object.host.getClass()).fields.listed(index);
            if (field == null) {
                return 0;
            } else if (!field.isReference()) {
                Long known = heap.values.get(object, field);
                return known != null ? known : heap.values.put(object, field, copier().read(object, field));
            }
            object = object.edge(field);
        }
        if (object == null) {
            return 0;
        } else if (parameter.length()) {
            return object.host.getClass().isArray() ? Array.getLength(object.host) : 0;
        } else if (parameter.rows() != Parameter.RowFact.NONE) {
            return reach.rectangle(object).get(parameter.rows());
        }
        return object.address();
    }

    /** Ends the kernel, puts back the copy if there is one, and frees the monitors that threads held. */
    private void abandonAttempt() {
        dropRewiring();
        heap.values.forget(reach.writtenFields);
        memory.stream().stop();
        if (snapshot != 0) {
            reach.writtenSpans().restore(memory.stream(), snapshot);
            memory.stream().finish();
        }
        if (reach.plan.kernel.compiled().usesMonitors()) {
            copier().unlock(reach.objects);
        }
        isUnsettled = false;
    }

    private void dropRewiring() {
        if (rewiring != null) {
            rewiring.close();
            rewiring = null;
        }
    }

    private boolean storesReferences(StagedGraph staged) {
        boolean stores = reach.rewirable.totalBytes() > 0;
        for (int slice = 0; slice < Slices.covering(graph.size()); slice++) {
            stores |= staged.placement.mayRewire(slice);
        }
        for (Root root : graph.plan.roots) {
            stores |= root instanceof Root.Static field
                    && field.isReference()
                    && field.use().written();
        }
        return stores;
    }

    private Copier copier() {
        if (copier == null) {
            copier = heap.openCopier();
        }
        return copier;
    }
}
