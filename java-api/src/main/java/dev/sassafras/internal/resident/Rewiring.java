package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Raw;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;

/**
 * The references that a launch has changed in kept objects. What they lead to may lie in the launch's own memory, which
 * is about to be freed. So it comes to the host as any result does, and is kept from there. Its room on
 * the device is taken before the write-back stores anything, so that a lack of it leaves the host whole.
 */
public final class Rewiring implements AutoCloseable {
    public final PendingStores stores = new PendingStores();

    private final KeptHeap heap;
    private final Copier copier;
    private final List<Change> changes = new ArrayList<>();
    private final List<KeptObject> targets = new ArrayList<>();
    private final List<KeptObject> rewired = new ArrayList<>();
    private boolean isLocked;
    private boolean isApplied;
    /** Not null while its objects have room and are not yet sent. */
    private Intake placed;

    private record Change(KeptObject object, int edge, long address, Object target) {}

    /** {@code resolve} gives the host's object for an address; a new one need not be filled before {@link #place}. */
    public Rewiring(KeptHeap heap, Copier copier, Spans candidates, LongFunction<Object> resolve) {
        this.heap = heap;
        this.copier = copier;
        copier.visit(candidates, Copier.Mode.READ, (object, copy) -> {
            for (int edge = 0; edge < object.edges.length; edge++) {
                long address = Raw.getLong(null, copy + object.edgeOffset(edge));
                if (address != object.edgeAddress(edge)) {
                    Object target = object.isBacktrace(edge) ? null : resolve.apply(address);
                    changes.add(new Change(object, edge, address, target));
                }
            }
        });
    }

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    /** Call this when the new objects are filled and the stores known. It locks the structure until {@link #close}. */
    public void place() {
        heap.structure.writeLock().lock();
        isLocked = true;
        Intake intake = new Intake(heap, null, stores);
        for (Change change : changes) {
            targets.add(intake.take(change.target()));
        }
        for (Change change : changes) {
            addOnce(rewired, change.object());
        }
        // Keeping them changes no baseline, so an attempt that is undone leaves no trace.
        rewired.forEach(KeptObject::keepAgreedTargets);
        copier.reserveFor(intake.created());
        copier.reserveFor(rewired);
        intake.place();
        placed = intake;
        requireHeadroom(intake.created().size());
    }

    /** Call this after the write-back, when the host's objects that are not kept are as the kernel left them. */
    public void apply() {
        Intake intake = placed;
        placed = null;
        intake.sendPlaced(copier);
        isApplied = true;
        swapTargets();
        List<KeptObject> outdated = new ArrayList<>();
        for (Change change : changes) {
            if (change.object().edgeAddress(change.edge()) != change.address()) {
                addOnce(outdated, change.object());
            }
        }
        copier.visit(Spans.staged(outdated, true), Copier.Mode.PATCH, KeptObject::stageEdges);
        heap.recount(rewired, intake.created(), copier);
    }

    /** Whether the mirror has the changes, so that they can no longer be undone. */
    public boolean isApplied() {
        return isApplied;
    }

    @Override
    public void close() {
        if (placed != null) {
            heap.chunks.drop(placed.created());
        }
        if (isLocked) {
            heap.structure.writeLock().unlock();
        }
    }

    private void requireHeadroom(int gained) {
        Set<KeptGraph> graphs = KeptHeap.holdersOf(rewired);
        long members = graphs.stream().mapToLong(KeptGraph::size).sum();
        if (Headroom.isPlain(Headroom.bytesFor(members, gained, members, heap.size()))) {
            return;
        }
        long lost;
        swapTargets();
        try {
            lost = graphs.stream().mapToLong(KeptGraph::countUnreachable).sum();
        } finally {
            swapTargets();
        }
        Headroom.require(Headroom.bytesFor(members, gained, lost, heap.size()));
    }

    /** Exchanges the new references with the mirror's. */
    private void swapTargets() {
        for (int i = 0; i < changes.size(); i++) {
            KeptObject[] edges = changes.get(i).object().edges;
            int edge = changes.get(i).edge();
            edges[edge] = targets.set(i, edges[edge]);
        }
    }

    /** The changes of one object follow each other. */
    private static void addOnce(List<KeptObject> objects, KeptObject object) {
        if (objects.isEmpty() || objects.get(objects.size() - 1) != object) {
            objects.add(object);
        }
    }
}
