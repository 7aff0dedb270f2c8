package dev.sassafras.internal.resident;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Residence;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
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
    /** Whether any member may be in doubt. */
    volatile boolean hasDoubt;
    /** It grows whenever a member ceases to be in doubt. */
    long doubtsEnded;

    private final KeptHeap heap;
    private final Set<KeptGraph> alone = Set.of(this);
    /** The graphs with which it has shared an object that can change. */
    private final Set<KeptGraph> partners = new CopyOnWriteArraySet<>();

    private List<KeptObject> members = List.of();
    private long version;
    /** A forgotten upload that was found in an object as it ceased to be kept, when nobody could be told; or null. */
    private DeviceException unreported;

    KeptGraph(KeptHeap heap, long number) {
        this.heap = heap;
        this.number = number;
    }

    /** It changes with the references, the holders or the address of any member that is not frozen. */
    public long version() {
        return version;
    }

    @Override
    public void download(List<Object> named) {
        exclusively(copier -> {
            requireOpen();
            DeviceException fault = bringDown(named.isEmpty() ? members : reachableFrom(membersAmong(named)), copier);
            if (fault != null) {
                throw fault;
            }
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
            // So that no lack of memory can come between changing the mirror and changing the device.
            copier.reserveFor(intake.refreshed());
            List<KeptObject> rewired = intake.send(copier);
            try {
                heap.contents.send(copier, intake.refreshed(), Copier.Mode.OVERWRITE);
            } finally {
                heap.recount(rewired, intake.created(), copier);
            }
        });
        heap.compact();
    }

    @Override
    public void close() {
        exclusively(copier -> {
            if (isClosed) {
                return;
            }
            DeviceException fault;
            try {
                // After a lack of memory it stays open, since the work can still be fetched.
                fault = bringDown(members, copier);
            } catch (DeviceException deviceFault) {
                fault = deviceFault;
            }
            isClosed = true;
            roots.clear();
            heap.remove(this, holdReachable());
            partners.forEach(partner -> partner.partners.remove(this));
            if (fault != null) {
                throw fault;
            }
        });
    }

    /** Has the next download or the close throw what was found in former members. */
    void reportLater(Faults faults) {
        unreported = unreported != null ? unreported : faults.report(roots, heap);
    }

    void changeVersion() {
        version++;
    }

    int size() {
        return members.size();
    }

    /** How many members the roots no longer lead to. */
    long countUnreachable() {
        long oldVisit = heap.nextVisit();
        reachableFrom(roots);
        return members.stream().filter(object -> object.visit < oldVisit).count();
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
            hasDoubt |= object.baseline.isDoubted();
            for (KeptGraph other : object.holders) {
                other.version++;
                other.partners.add(this);
                partners.add(other);
            }
        }
        if (object.holders.isEmpty()) {
            object.holders = alone;
        } else {
            if (object.holders.size() == 1) {
                object.holders = new LinkedHashSet<>(object.holders);
            }
            object.holders.add(this);
        }
    }

    private void letGo(KeptObject object) {
        if (object.holders.size() == 1) {
            object.holders = Set.of();
        } else {
            object.holders.remove(this);
        }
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

    /** Checks all that is in doubt, since any of it may have gone into these. Returns the fault to throw, or null. */
    private DeviceException bringDown(List<KeptObject> objects, Copier copier) {
        Faults faults = new Faults();
        if (hasDoubt) {
            Contents.verify(copier, members, faults);
            hasDoubt = faults.culprit() != null;
        }
        if (hasDoubt) {
            // Launches must note again what they write, though their doubts stand.
            doubtsEnded++;
            partners.forEach(partner -> partner.doubtsEnded++);
        }
        Contents.fetch(copier, objects, faults);
        DeviceException earlier = unreported;
        unreported = null;
        return earlier != null ? (DeviceException) earlier.fillInStackTrace() : faults.report(roots, heap);
    }

    private void exclusively(Consumer<Copier> transfer) {
        Set<KeptGraph> touched = new HashSet<>(partners);
        touched.add(this);
        Claims claims = Claims.of(Set.of(), touched, heap.structure.writeLock());
        claims.acquire();
        try (Copier copier = heap.openCopier()) {
            transfer.accept(copier);
        } finally {
            heap.values.clear();
            claims.release();
        }
    }
}
