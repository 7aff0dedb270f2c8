package dev.sassafras.internal.kept;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.footprint.IndexSpace;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.launch.Arguments;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.resident.Claims;
import dev.sassafras.internal.resident.Copier;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.resident.KeptObject;
import dev.sassafras.internal.resident.KeptView;
import dev.sassafras.internal.resident.Rewiring;
import dev.sassafras.internal.resident.UploadWatch;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.Cube;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.KeptData;
import dev.sassafras.internal.walk.KeptValues;
import dev.sassafras.internal.walk.Placed;
import dev.sassafras.internal.walk.Reach;
import dev.sassafras.internal.walk.Retrace;
import dev.sassafras.internal.walk.Walk;
import java.lang.reflect.Array;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;

/**
 * A launch's hold on the kept objects that it can reach, if any, from its walk to its end. The launch calls {@link
 * #check}, {@link #prepareAttempt} for each attempt, and {@link #commit} if one succeeds. Closing leaves the graph open,
 * for a later launch to {@link #resume}.
 *
 * <p>What an attempt may write is copied first if it may be run again, stores references or takes locks. Closing
 * without a commit undoes such an attempt. Any other can have stored only numbers, and those stand.
 */
public final class KeptUse implements KeptValues, AutoCloseable {
    public final HostGraph graph;

    /** The fields of kept objects whose values it has taken as parameters. */
    public final Set<Member> takenFields = new HashSet<>();

    private final KeptHeap heap;
    private final LaunchMemory memory;
    /** Null if the launch meets no kept object. */
    private final Reach reach;

    private long ticket;
    private Copier copier;
    private long snapshot;
    private Rewiring rewiring;
    private KeptExtents extents;
    private long start;
    private boolean isUndoneOnFailure;
    /** Whether an attempt has begun, and is neither committed nor undone. */
    private boolean isUnsettled;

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
    public static KeptUse begin(Arguments arguments, TransferPlan plan, KeptData data, LaunchMemory memory) {
        if (data.heap.isEmpty()) {
            return new KeptUse(Walk.from(arguments, plan), data.heap, memory, 0);
        }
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
                graph = Walk.from(arguments, plan, data);
                needed = graph.reach == null ? Claims.NONE : graph.reach.claims;
                if (needed != Claims.NONE) {
                    data.heap.refuseWorkOnHost();
                }
                if (!held.locks().equals(needed.locks())) {
                    held.release();
                    held = Claims.NONE;
                }
                if (held != Claims.NONE || needed.tryAcquire(0)) {
                    held = needed;
                    KeptUse use = new KeptUse(graph, data.heap, memory, start);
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

    /** Opens a closed use again with no walk. Returns false if the launch does not fit, or its kept objects are in use. */
    public boolean resume(Arguments arguments, Retrace retrace) {
        Lock structure = heap.structure.readLock();
        Claims.lockForLaunch(structure);
        try {
            boolean fits = retrace.bind(arguments, heap) && (reach == null || reach.claims.tryAcquire(0));
            if (fits && reach != null) {
                start = System.nanoTime();
                ticket = heap.chunks.launchStarted();
            }
            return fits;
        } finally {
            structure.unlock();
        }
    }

    /** Whether it can never be resumed. */
    public boolean isObsolete() {
        return reach != null && reach.isObsolete();
    }

    public boolean mayBeRewired() {
        return reach != null && reach.rewirable.totalBytes() > 0;
    }

    /** Call this once the graph is staged, before the first attempt. It refuses data that the host has changed. */
    public void check(StagedGraph staged, Launch launch) {
        if (reach == null) {
            return;
        }
        if (extents == null || extents.staged != staged) {
            extents = new KeptExtents(staged, heap.chunks);
            isUndoneOnFailure = reach.plan.kernel.compiled().usesMonitors() || storesReferences(staged);
        }
        reach.admit(graph, extents.of(launch), start);
    }

    /** What the last {@link #check} has looked at, beside its sample. */
    Stream<UploadWatch.Check> checks() {
        return reach.watch.checks(extents.extents);
    }

    /** As {@link IndexSpace#assuredWork} for the launch that was checked; but infinite if it meets no kept object. */
    public double assuredWork() {
        return reach == null ? Double.POSITIVE_INFINITY : extents.assuredWork;
    }

    /** For a kernel that outlasts this use: no kept object's memory is freed until the result is run. */
    public Runnable outlast() {
        long held = ticket;
        ticket = 0;
        return () -> heap.chunks.launchEnded(held);
    }

    /** Call this before each attempt that the launch waits for. */
    public void prepareAttempt(boolean mayBeRepeated) {
        if (reach == null) {
            return;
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
        if (!canUndo()) {
            throw new DeviceException(
                    "The kernel " + reach.plan.kernel.compiled().name()
                            + " asked to be run again on resident data of which there is no copy. This is a bug in Sassafras");
        }
        abandonAttempt();
    }

    public boolean canUndo() {
        return !isUnsettled || snapshot != 0 || reach.written.isEmpty();
    }

    /** Call this after a kernel has succeeded, before the write-back. */
    public void findRewiring(Arrivals arrivals) {
        if (mayBeRewired()) {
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
        return copier == null ? 0 : copier.bytesUploaded();
    }

    public long bytesDownloaded() {
        return copier == null ? 0 : copier.bytesDownloaded();
    }

    @Override
    public void close() {
        graph.views.release();
        if (reach == null) {
            return;
        }
        boolean isRewired = rewiring != null && rewiring.isApplied();
        try {
            if (isUnsettled && !isRewired) {
                abandonAttempt();
            }
            if (extents != null) {
                reach.watch.noteEnd(start);
            }
        } finally {
            dropRewiring();
            if (copier != null) {
                copier.close();
                copier = null;
            }
            snapshot = 0;
            reach.claims.release();
            if (ticket != 0) {
                heap.chunks.launchEnded(ticket);
            }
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
            } else if (object instanceof KeptView view && field.hostOffset() < 0) {
                return parameter.length() ? view.memoryBytes() : view.valueOf(field);
            } else if (!field.isReference()) {
                takenFields.add(field);
                Long known = heap.values.get(object, field);
                if (known == null) {
                    heap.awaitQueuedKernels.run();
                }
                return known != null ? known : heap.values.put(object, field, copier().read(object, field));
            }
            object = object.edge(field);
        }
        if (object == null) {
            return 0;
        } else if (parameter.length()) {
            return object.host.getClass().isArray() ? Array.getLength(object.host) : 0;
        } else if (Cube.has(parameter.rows())) {
            return reach.cube(object).get(parameter.rows());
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
        boolean stores = staged.takesReferences();
        for (Placed placed : graph.placed) {
            stores |= placed != null && placed.takesReferences();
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
