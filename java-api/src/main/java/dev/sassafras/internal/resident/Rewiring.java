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
    private final Relinks relinks = new Relinks();
    private boolean isApplied;
    /** Not null while the structure is locked. */
    private Intake intake;

    private record Change(KeptObject object, int edge, long address, Object target) {}

    /** {@code resolve} gives the host's object for an address; a new one need not be filled before {@link #place}. */
    public Rewiring(KeptHeap heap, Copier copier, Spans candidates, LongFunction<Object> resolve) {
        this.heap = heap;
        this.copier = copier;
        copier.visit(candidates, Copier.Mode.READ, (object, copy) -> {
            for (int edge = 0; edge < object.edges.length; edge++) {
                long address = Raw.getLong(null, copy + object.type.deviceOffset(edge));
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
        intake = new Intake(heap, stores);
        heap.structure.writeLock().lock();
        for (Change change : changes) {
            relinks.add(change.object(), change.edge(), intake.take(change.target(), change.object().home));
        }
        // That changes no baseline, so an attempt that is undone leaves no trace.
        relinks.objects.forEach(object -> ((CopiedBaseline) object.baseline).copyReferences());
        copier.reserveFor(intake.created);
        copier.reserveFor(relinks.objects);
        intake.place();
        requireHeadroom(intake.created.size());
    }

    /** Call this after the write-back, when the host's objects that are not kept are as the kernel left them. */
    public void apply() {
        intake.send(copier);
        isApplied = true;
        relinks.apply();
        List<KeptObject> outdated = new ArrayList<>();
        for (Change change : changes) {
            if (change.object().edgeAddress(change.edge()) != change.address()) {
                Relinks.addOnce(outdated, change.object());
            }
        }
        copier.visit(Spans.staged(outdated), Copier.Mode.PATCH, KeptObject::stageEdges);
        heap.recount(relinks, intake.created, copier);
    }

    /** Whether the mirror has the changes, so that they can no longer be undone. */
    public boolean isApplied() {
        return isApplied;
    }

    @Override
    public void close() {
        if (intake != null) {
            try {
                intake.close();
            } finally {
                heap.structure.writeLock().unlock();
            }
        }
    }

    private void requireHeadroom(int gained) {
        Set<KeptGraph> graphs = relinks.holders();
        long members = changes.size()
                + graphs.stream().mapToLong(graph -> graph.members.size()).sum();
        if (Headroom.isPlain(Headroom.bytesFor(members, gained, members))) {
            return;
        }
        long lost;
        relinks.apply();
        try {
            lost = graphs.stream()
                    .mapToLong(graph -> graph.members.countUnreachable())
                    .sum();
        } finally {
            relinks.undo();
        }
        Headroom.require(Headroom.bytesFor(members, gained, lost));
    }
}
