package dev.sassafras.internal.resident;

import dev.sassafras.internal.Residence;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;

/** What one {@code Resident} keeps: its roots, and the objects to which they lead on the device. */
public final class KeptGraph extends Residence {
    final long number;
    /** Held for reading by launches that read the graph, and for writing by all that may change it. */
    final ReentrantReadWriteLock use = new ReentrantReadWriteLock(true);

    final List<KeptObject> roots = new ArrayList<>();
    volatile boolean isSpoiled;

    private final KeptHeap heap;
    private final List<KeptGraph> alone = List.of(this);
    /** The graphs with which it has shared an object that can change. */
    private final Set<KeptGraph> partners = new CopyOnWriteArraySet<>();

    private List<KeptObject> members = List.of();
    private long version;

    KeptGraph(KeptHeap heap, long number) {
        this.heap = heap;
        this.number = number;
    }

    /** It changes with the references, the holders or the address of any member that is not frozen. */
    public long version() {
        return version;
    }

    public boolean isSpoiled() {
        return isSpoiled;
    }

    @Override
    public void download(List<Object> named) {
        exclusively(copier -> {
            requireOpen();
            if (isSpoiled) {
                throw spoiled();
            }
            List<KeptObject> starts = named.isEmpty() ? roots : membersAmong(named);
            for (KeptObject start : starts) {
                start.used |= start.type.isArray ? KeptObject.ELEMENTS : 0;
            }
            heap.contents.fetch(copier, named.isEmpty() ? members : reachableFrom(starts), object -> object.used);
        });
    }

    @Override
    public void upload(List<Object> named) {
        exclusively(copier -> {
            requireOpen();
            Intake intake = new Intake(heap, this);
            for (KeptObject start : named.isEmpty() ? roots : membersAmong(named)) {
                intake.take(start.host);
            }
            List<KeptObject> rewired = intake.send(copier);
            try {
                heap.contents.send(copier, intake.refreshed(), Copier.Mode.OVERWRITE);
            } catch (RuntimeException | Error e) {
                intake.refreshed().forEach(KeptObject::spoil);
                throw e;
            } finally {
                heap.recount(rewired, intake.created(), copier);
            }
            reviewSpoiling();
            partners.forEach(KeptGraph::reviewSpoiling);
        });
        heap.compact();
    }

    @Override
    public void close() {
        exclusively(copier -> {
            if (isClosed) {
                return;
            }
            isClosed = true;
            try {
                if (!isSpoiled) {
                    heap.contents.fetch(copier, members, object -> object.dirty);
                }
            } finally {
                roots.clear();
                heap.remove(this, holdReachable());
                partners.forEach(partner -> partner.partners.remove(this));
            }
        });
    }

    void changeVersion() {
        version++;
    }

    /** Makes the objects that the roots lead to its members, and returns those that no longer are. */
    List<KeptObject> holdReachable() {
        List<KeptObject> before = members;
        long oldVisit = heap.nextVisit();
        members = reachableFrom(roots);
        version++;
        for (KeptObject object : members) {
            if (object.holders != alone && !object.holders.contains(this)) {
                hold(object);
            }
        }
        List<KeptObject> lost = new ArrayList<>();
        for (KeptObject object : before) {
            if (object.visit < oldVisit) {
                letGo(object);
                lost.add(object);
            }
        }
        return lost;
    }

    private void hold(KeptObject object) {
        if (!object.isFrozen) {
            object.chunk.noteHolder(this);
            isSpoiled |= object.isSpoiled;
            for (KeptGraph other : object.holders) {
                other.version++;
                other.partners.add(this);
                partners.add(other);
            }
        }
        if (object.holders.isEmpty()) {
            object.holders = alone;
        } else {
            object.holders = new ArrayList<>(object.holders);
            object.holders.add(this);
        }
    }

    private void letGo(KeptObject object) {
        object.holders = object.holders == alone
                ? List.of()
                : object.holders.stream().filter(other -> other != this).toList();
        if (!object.isFrozen) {
            object.holders.forEach(other -> other.version++);
        }
        if (!isClosed) {
            formerMembers.add(object.host);
        }
    }

    private List<KeptObject> reachableFrom(List<KeptObject> starts) {
        long visit = heap.nextVisit();
        List<KeptObject> found = new ArrayList<>();
        addUnvisited(starts.toArray(KeptObject.NO_EDGES), visit, found);
        for (int next = 0; next < found.size(); next++) {
            addUnvisited(found.get(next).edges, visit, found);
        }
        return found;
    }

    private static void addUnvisited(KeptObject[] objects, long visit, List<KeptObject> found) {
        for (KeptObject object : objects) {
            if (object != null && object.visit != visit) {
                object.visit = visit;
                found.add(object);
            }
        }
    }

    /** A former member is an ordinary object again, with nothing to transfer. */
    private List<KeptObject> membersAmong(List<Object> named) {
        List<KeptObject> found = new ArrayList<>();
        for (Object host : named) {
            KeptObject object = heap.find(host);
            if (object != null && object.holders.contains(this)) {
                found.add(object);
            } else if (object != null || !formerMembers.contains(host)) {
                throw notKept(host);
            }
        }
        return found;
    }

    private void reviewSpoiling() {
        if (isSpoiled) {
            isSpoiled = members.stream().anyMatch(object -> object.isSpoiled);
        }
    }

    private void exclusively(Consumer<Copier> transfer) {
        Set<KeptGraph> touched = new HashSet<>(partners);
        touched.add(this);
        Claims claims = Claims.of(Set.of(), touched, null);
        claims.acquire();
        heap.structure.writeLock().lock();
        try (Copier copier = heap.openCopier()) {
            transfer.accept(copier);
        } finally {
            heap.transferred();
            heap.structure.writeLock().unlock();
            claims.release();
        }
    }
}
