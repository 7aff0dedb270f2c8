package dev.sassafras.internal.resident;

import dev.sassafras.DeviceException;
import dev.sassafras.Loan;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.host.Slices;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;

/**
 * What one {@code Resident} keeps: its roots, and the objects to which they lead on the device.
 *
 * <p>It is also the <i>home</i> of each object that can change and that it was the first to keep. It stays that for as
 * long as any graph keeps the object, even once it is closed. So one lock guards an object, however many share it.
 */
public final class KeptGraph extends Residence {
    final long number;
    /** Held for reading by launches that read an object of this home, and for writing by all that may change one. */
    final ReentrantReadWriteLock use = new ReentrantReadWriteLock(true);

    final List<KeptObject> roots = new ArrayList<>();
    final Members members;
    /** Those of this home's chunks in which an object may be in doubt. */
    final Set<Chunk> doubted = ConcurrentHashMap.newKeySet();
    /** It grows whenever an object of this home ceases to be in doubt. */
    long doubtsEnded;

    long version;

    private long transfers;
    private final KeptHeap heap;
    /** A forgotten upload that was found in an object as it ceased to be kept, when nobody could be told; or null. */
    private DeviceException unreported;

    /** Null once there have been several. */
    private volatile Thread uploader = Thread.currentThread();

    KeptGraph(KeptHeap heap, long number) {
        this.heap = heap;
        this.number = number;
        this.members = new Members(this, heap);
    }

    /** It changes with the references or the address of any object of this home. */
    public long version() {
        return version;
    }

    /** How many transfers may have included an object of this home. It must be claimed. */
    public long transfers() {
        return transfers;
    }

    /** Itself, and the homes of its members. */
    public Set<KeptGraph> homes() {
        Set<KeptGraph> homes = new HashSet<>(members.guestsByHome.keySet());
        homes.add(this);
        return homes;
    }

    @Override
    public void download(List<Object> named) {
        exclusively(copier -> {
            requireOpen();
            DeviceException fault = bringDown(
                    named.isEmpty() ? members.all() : members.reachableFrom(membersAmong(named), false), copier);
            if (fault != null) {
                throw fault;
            }
        });
    }

    @Override
    public void upload(List<Object> named) {
        uploader = uploader == Thread.currentThread() ? uploader : null;
        send(named);
    }

    /** Whether a thread but this one has kept or uploaded it, and so may be writing to it. */
    boolean isUploadedByOtherThread() {
        return uploader != Thread.currentThread();
    }

    void send(List<Object> named) {
        exclusively(copier -> {
            requireOpen();
            heap.values.clear();
            try (Intake intake = new Intake(heap, this)) {
                for (KeptObject start : named.isEmpty() ? roots : membersAmong(named)) {
                    intake.take(start.host, this);
                }
                // So that no lack of memory can come between changing the mirror and changing the device.
                copier.reserveFor(intake.refreshed);
                intake.place();
                intake.send(copier);
                intake.relinks.apply();
                try {
                    if (intake.refreshed.stream().anyMatch(object -> object.baseline.isDoubted())) {
                        noteDoubtsEnded();
                    }
                    intake.relinks.objects.forEach(object -> object.baseline.noteWritten(0, object.length()));
                    heap.contents.refresh(copier, intake.refreshed);
                } finally {
                    heap.recount(intake.relinks, intake.created, copier);
                }
            }
        });
        heap.compact();
    }

    @Override
    public void lend(Consumer<? super Loan> work) {
        heap.refuseWorkOnHost();
        Claims claims = claimHomes(null);
        long ticket = heap.chunks.launchStarted();
        try (Copier copier = heap.openCopier()) {
            requireOpen();
            heap.awaitQueuedKernels.run();
            new KeptLoan(this, heap, copier.stream).run(work);
        } finally {
            heap.chunks.launchEnded(ticket);
            claims.release();
        }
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
                fault = bringDown(members.all(), copier);
            } catch (DeviceException deviceFault) {
                fault = deviceFault;
            }
            isClosed = true;
            roots.clear();
            heap.remove(this, members.clear());
            if (fault != null) {
                throw fault;
            }
        });
    }

    boolean holds(KeptObject object) {
        return object.referencesIn(this) > 0;
    }

    /** Stores the work in former members that no graph holds now: the host may still refer to them. */
    void letGo(List<KeptObject> lost, Copier copier) {
        lost.forEach(object -> formerMembers.putIfAbsent(object.host, true));
        List<KeptObject> orphans = Slices.filter(lost, object -> object.holder() == null);
        Faults faults = new Faults();
        Contents.verify(copier, orphans, faults);
        Contents.fetch(copier, orphans, faults);
        unreported = unreported != null ? unreported : faults.report(roots, heap);
    }

    /** A former member is an ordinary object again, with nothing to transfer. */
    private List<KeptObject> membersAmong(List<Object> named) {
        List<KeptObject> found = new ArrayList<>();
        for (Object host : named) {
            KeptObject object = heap.find(host);
            if (object != null && holds(object)) {
                found.add(object);
            } else if (object != null || formerMembers.get(host) == null) {
                throw notKept(host);
            }
        }
        return found;
    }

    /** Checks all that is in doubt, since any of it may have gone into these. Returns the fault to throw, or null. */
    private DeviceException bringDown(List<KeptObject> objects, Copier copier) {
        List<Chunk> chunks =
                homes().stream().flatMap(home -> home.doubted.stream()).toList();
        List<KeptObject> suspects = new ArrayList<>(
                chunks.stream().mapToInt(chunk -> chunk.members().size()).sum());
        chunks.forEach(chunk -> suspects.addAll(chunk.members()));
        List<KeptObject> inDoubt = Slices.filter(suspects, object -> object != null && object.baseline.isDoubted());
        if (!inDoubt.isEmpty()) {
            // Even if their doubts are to stand, launches must note again what they write.
            noteDoubtsEnded();
        }
        Faults faults = new Faults();
        Contents.verify(copier, Slices.filter(inDoubt, this::holds), faults);
        List<KeptObject> stillInDoubt = Slices.filter(inDoubt, object -> object.baseline.isDoubted());
        chunks.forEach(Chunk::endDoubt);
        stillInDoubt.forEach(object -> object.chunk.noteDoubt());
        Contents.fetch(copier, objects, faults);
        DeviceException earlier = unreported;
        unreported = null;
        return earlier != null ? (DeviceException) earlier.fillInStackTrace() : faults.report(roots, heap);
    }

    private void noteDoubtsEnded() {
        homes().forEach(home -> home.doubtsEnded++);
    }

    private void exclusively(Consumer<Copier> transfer) {
        heap.refuseWorkOnHost();
        Claims claims = claimHomes(heap.structure.writeLock());
        try (Copier copier = heap.openCopier()) {
            heap.awaitQueuedKernels.run();
            homes().forEach(home -> home.transfers++);
            transfer.accept(copier);
        } finally {
            claims.release();
        }
    }

    /** A launch that it waits for may bring in an object of another home. */
    private Claims claimHomes(Lock last) {
        while (true) {
            Set<KeptGraph> homes = homes();
            Claims claims = Claims.of(Set.of(), homes, last);
            claims.acquire();
            if (homes.containsAll(members.guestsByHome.keySet())) {
                return claims;
            }
            claims.release();
        }
    }
}
