package dev.sassafras.internal.resident;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.context.KernelContext;
import dev.sassafras.internal.host.NativeMemory;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;

/**
 * All the kept objects of one device. Thread-safe, by two kinds of lock: {@link Claims} guard the device's copies for as
 * long as a kernel runs, and {@link #structure}, which is waited for last and held briefly, guards the mirror.
 */
public final class KeptHeap {
    public final ReentrantReadWriteLock structure = new ReentrantReadWriteLock();
    public final Chunks chunks;
    public final KnownValues values = new KnownValues();
    public final KeptMemories memories = new KeptMemories();
    public final KeptLists lists = new KeptLists(this);
    /** Launches that do not wait give up their claims early, so run this between claiming and copying. */
    public final Runnable awaitQueuedKernels;

    final KeptIndex index = new KeptIndex();
    final Contents contents;
    final Set<KeptGraph> graphs = new ConcurrentSkipListSet<>(Comparator.comparingLong(graph -> graph.number));
    final AtomicInteger graphsOnHost = new AtomicInteger();

    private final NativeDevice device;
    private final Runnable onDrop;
    private final AtomicLong visits = new AtomicLong();
    /** A monitor names its owner by index, which tells the threads of one launch apart but not those of two. */
    private final Lock monitors = new ReentrantLock(true);

    /**
     * @param allocator gives device memory or throws {@link OutOfMemoryError}
     * @param onDrop called, with the structure locked, when objects have ceased to be kept
     */
    public KeptHeap(
            NativeDevice device,
            LongUnaryOperator allocator,
            ToIntFunction<Class<?>> typeIds,
            Runnable onDrop,
            Runnable awaitQueuedKernels) {
        this.awaitQueuedKernels = awaitQueuedKernels;
        this.device = device;
        this.chunks = new Chunks(device, allocator);
        this.contents = new Contents(typeIds);
        this.onDrop = onDrop;
    }

    public boolean isEmpty() {
        return graphs.isEmpty();
    }

    /** Returns null for an object that is not kept. The structure must be locked. */
    public KeptObject find(Object host) {
        return index.find(host);
    }

    /** Whether any object of exactly this class is kept. It needs no lock, but holds only while the structure is locked. */
    public boolean keepsInstancesOf(Class<?> type) {
        return index.hasInstancesOf(type);
    }

    /** A number for {@link KeptObject#visit}, higher than any before. */
    public long nextVisit() {
        return visits.incrementAndGet();
    }

    public Copier openCopier() {
        return new Copier(device);
    }

    public Claims claims(Set<KeptGraph> read, Set<KeptGraph> written, boolean usesMonitors) {
        return Claims.of(read, written, usesMonitors ? monitors : null);
    }

    public Residence keep(List<Object> roots) {
        KeptGraph graph = new KeptGraph(this, nextVisit());
        new Claims(List.of(structure.writeLock())).acquire();
        try (Copier copier = openCopier();
                Intake intake = new Intake(this, graph)) {
            for (Object root : roots) {
                graph.roots.add(intake.take(root, graph));
            }
            intake.place();
            Headroom.require(Headroom.bytesFor(intake.created.size(), 0, 0));
            intake.send(copier);
            graph.members.gain(graph.roots);
            graphs.add(graph);
            drop(intake.created);
            return graph;
        } finally {
            structure.writeLock().unlock();
        }
    }

    /** The work of a {@link HostVisit} would wait for the locks that its own launch holds. */
    public void refuseWorkOnHost() {
        if (graphsOnHost.get() > 0 && KernelContext.current() != null) {
            throw new DeviceException("An index that was handed back to the JVM cannot launch on kept data or transfer"
                    + " it. Use the objects directly: they are on the host until its launch ends");
        }
    }

    /** Frees the room of objects that are no longer kept, if there is much of it and no launch is in the way. */
    public void compact() {
        if (!chunks.needCompaction()) {
            return;
        }
        structure.writeLock().lock();
        try (Copier copier = openCopier()) {
            // No launch can start now, but one may just have.
            if (chunks.needCompaction()) {
                index.stream().filter(object -> !object.isFrozen).forEach(object -> object.home.version++);
                onDrop.run();
                Compaction.run(chunks, index, copier);
            }
        } catch (OutOfMemoryError e) {
            // All is as it was, and the next launch that drops an object tries again.
        } finally {
            structure.writeLock().unlock();
        }
    }

    /** Closes every graph, whatever closing another throws. */
    public void closeAll() {
        Throwable first = null;
        for (KeptGraph graph : graphs) {
            try {
                graph.close();
            } catch (RuntimeException | Error e) {
                if (first == null) {
                    first = e;
                } else {
                    first.addSuppressed(e);
                }
            }
        }
        if (first != null) {
            throw Throwables.rethrow(first);
        }
    }

    /** Keeps just what the roots lead to, now that some objects' references have changed and others are new. */
    void recount(Relinks relinks, List<KeptObject> created, Copier copier) {
        Map<KeptGraph, List<KeptObject>> lost = relinks.recount();
        try {
            lost.forEach((graph, objects) -> graph.letGo(objects, copier));
        } finally {
            lost.values().forEach(this::drop);
            drop(created);
        }
    }

    void remove(KeptGraph graph, List<KeptObject> former) {
        graphs.remove(graph);
        drop(former);
    }

    /** Ceases to keep those of these objects that no graph holds. */
    void drop(List<KeptObject> candidates) {
        List<KeptObject> orphans = Slices.filter(candidates, object -> object.holder() == null && !object.isDropped);
        if (orphans.isEmpty()) {
            return;
        }
        drop(lists.removeLeadingTo(orphans));
        Slices.forEach(orphans, object -> object.isDropped = true);
        if (keepsInstancesOf(NativeMemory.class)) {
            Slices.filter(orphans, object -> object.host instanceof NativeMemory)
                    .forEach(object -> memories.remove((NativeMemory) object.host));
        }
        index.removeAll(orphans);
        values.clear();
        chunks.drop(orphans);
        onDrop.run();
    }
}
