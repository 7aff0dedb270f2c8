package dev.sassafras.internal.kept;

import dev.sassafras.internal.Deputy;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.resident.Claims;
import dev.sassafras.internal.resident.KeptGraph;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.resident.UploadWatch.Check;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The hold of several launches that run as one, and take no monitors. It tells when resuming and checking each of them
 * again would find and note nothing new, but for a sample.
 */
public final class KeptUses {
    private final KeptHeap heap;
    private final Claims claims;
    private final KeptGraph[] homes;
    private final List<Member> writtenFields;
    private long ticket;
    /** Null until the uses have been checked. */
    private Check[] checks;

    private long stamp;
    /** Only it is known to have access to any confined arenas. */
    private Thread checker;

    public KeptUses(KeptHeap heap, List<KeptUse> uses) {
        Set<KeptGraph> read = new HashSet<>();
        Set<KeptGraph> written = new HashSet<>();
        Set<Member> fields = new HashSet<>();
        for (KeptUse use : uses) {
            read.addAll(Arrays.asList(use.graph.reach.homes));
            written.addAll(use.graph.reach.writtenHomes);
            fields.addAll(use.graph.reach.writtenFields);
        }
        this.heap = heap;
        this.claims = heap.claims(read, written, false);
        this.homes = read.toArray(new KeptGraph[0]);
        this.writtenFields = List.copyOf(fields);
    }

    /** Waits for the data. Returns whether all is as when the uses were {@linkplain #noteChecked checked}. */
    public boolean acquire() {
        heap.refuseWorkOnHost();
        claims.tryAcquire(Long.MAX_VALUE);
        heap.structure.readLock().lock();
        try {
            ticket = heap.chunks.launchStarted();
            long before = stamp;
            stamp = heap.values.version();
            for (KeptGraph home : homes) {
                stamp += home.version() + home.transfers();
            }
            boolean isSame = checks != null && stamp == before && checker == Deputy.launchingThread();
            for (int i = 0; isSame && i < checks.length; i++) {
                isSame = checks[i].holds();
            }
            return isSame;
        } finally {
            heap.structure.readLock().unlock();
        }
    }

    public void noteChecked(List<KeptUse> uses) {
        checker = Deputy.launchingThread();
        checks = uses.stream().flatMap(KeptUse::checks).distinct().toArray(Check[]::new);
    }

    /** No kernel of theirs is running. */
    public void release() {
        heap.values.forget(writtenFields);
        heap.chunks.launchEnded(ticket);
        claims.release();
    }
}
