package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.NativeMemory;
import dev.sassafras.internal.host.Reachable;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.host.View;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Brings kept data to the host for the indices that the JVM runs, and takes it back. The program has not asked for these
 * transfers, and may be in the middle of writing what it will upload. So a graph of which that may be true stays where it
 * is, unless those indices could come by it.
 */
public final class HostVisit {
    /** What a launch works on is nearly always found among so many objects. */
    private static final int NEAR_OBJECTS = 256;

    private final KeptHeap heap;
    private final List<KeptGraph> graphs;
    /** Those of which no object has been found. */
    private final List<KeptGraph> unseen;

    private final Reachable reachable;
    private List<HostView> views = List.of();

    private HostVisit(KeptHeap heap, List<Object> arguments) {
        this.heap = heap;
        this.graphs = new ArrayList<>(heap.graphs);
        this.unseen = new ArrayList<>(graphs);
        this.reachable = new Reachable(arguments);
    }

    /** No launch or transfer of that data comes between the copies. */
    public static void run(KeptHeap heap, List<Object> arguments, Runnable work) {
        HostVisit visit = new HostVisit(heap, arguments);
        visit.choose();
        visit.run(work);
    }

    private void choose() {
        search(NEAR_OBJECTS);
        // The others take no harm, and moving them mostly costs less than the search.
        unseen.removeIf(graph -> !graph.isUploadedByOtherThread() && !hasHostWrites(graph));
        if (!unseen.isEmpty()) {
            reachable.addStaticFields();
            search(Long.MAX_VALUE);
            graphs.removeAll(unseen);
        }
    }

    private void search(long mostObjects) {
        Object host;
        for (long count = 0; count < mostObjects && !unseen.isEmpty() && (host = reachable.next()) != null; count++) {
            boolean isView = heap.keepsInstancesOf(NativeMemory.class) && View.isView(host);
            if (isView || heap.keepsInstancesOf(host.getClass())) {
                heap.structure.readLock().lock();
                try {
                    KeptObject itself = heap.find(host);
                    KeptObject object =
                            itself == null && isView ? heap.find(heap.memories.overlapping(View.of(host))) : itself;
                    unseen.removeIf(graph -> object != null && !object.isFrozen && graph.holds(object));
                } finally {
                    heap.structure.readLock().unlock();
                }
            }
        }
    }

    private boolean hasHostWrites(KeptGraph graph) {
        heap.structure.writeLock().lock();
        try {
            return !Slices.filter(graph.members.all(), object -> !object.isFrozen && !object.baseline.isAsOnHost())
                    .isEmpty();
        } finally {
            heap.structure.writeLock().unlock();
        }
    }

    private void run(Runnable work) {
        Set<KeptGraph> homes = new HashSet<>();
        graphs.forEach(graph -> homes.addAll(graph.homes()));
        Claims claims = Claims.of(Set.of(), homes, null);
        claims.tryAcquire(Long.MAX_VALUE);
        try {
            graphs.removeIf(KeptGraph::isClosed);
            download();
            try {
                heap.graphsOnHost.addAndGet(graphs.size());
                work.run();
            } finally {
                heap.graphsOnHost.addAndGet(-graphs.size());
                List<HostView> untouched =
                        Slices.filter(views, view -> view.object().baseline.isAsOnHost());
                graphs.forEach(graph -> graph.send(List.of()));
                HostView.restore(untouched);
            }
        } finally {
            views.forEach(HostView::free);
            claims.release();
        }
    }

    private void download() {
        heap.structure.writeLock().lock();
        try {
            views = HostView.ofWritten(graphs);
        } finally {
            heap.structure.writeLock().unlock();
        }
        graphs.forEach(graph -> graph.download(List.of()));
        HostView.watch(views);
    }
}
