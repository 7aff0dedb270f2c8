package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.launch.Items;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * The latest lists of items that held only kept objects, each as an array that is kept too. A launch over the same items
 * is given that array, so its walk stops at one gate, and no address goes up again. No graph holds such an array: it is
 * dropped with the first of its items. Thread-safe.
 */
public final class KeptLists {
    /** One for each bit of {@link KeptObject#lists}. */
    private static final int SLOTS = Integer.SIZE;
    /** Together they have at most so many items for each kept object, but for the latest. */
    private static final int ITEMS_AN_OBJECT = 2;

    private final KeptHeap heap;
    /** Changed only with the structure locked for writing. */
    private final AtomicReferenceArray<KeptObject> arrays = new AtomicReferenceArray<>(SLOTS);

    private final AtomicLongArray lastUses = new AtomicLongArray(SLOTS);

    KeptLists(KeptHeap heap) {
        this.heap = heap;
    }

    /**
     * If there are many items and all are kept, makes their array a kept one. The structure must not be locked. Should
     * the array be dropped before the walk comes to it, it is an ordinary copy of the list.
     *
     * @return how many bytes that has sent
     */
    public long keep(Items items) {
        if (items.size() < TestSwitches.LEAST_KEPT_ITEMS || heap.isEmpty()) {
            return 0;
        }
        for (int slot = 0; slot < SLOTS; slot++) {
            KeptObject array = arrays.get(slot);
            if (array != null && items.shareIfSame((Object[]) array.host)) {
                lastUses.set(slot, heap.nextVisit());
                Mechanism.KEPT_LIST.fire();
                return 0;
            }
        }
        return beginsWithKeptItem(items.list()) ? add(items.array()) : 0;
    }

    /** The arrays that have any of these among their items. They are forgotten, and are the caller's to drop. */
    List<KeptObject> removeLeadingTo(List<KeptObject> dropped) {
        AtomicInteger listed = new AtomicInteger();
        Slices.forEach(dropped, object -> {
            if ((object.lists & ~listed.get()) != 0) {
                listed.accumulateAndGet(object.lists, (some, more) -> some | more);
            }
        });
        List<KeptObject> removed = new ArrayList<>();
        for (int slots = listed.get(); slots != 0; slots &= slots - 1) {
            removed.add(remove(Integer.numberOfTrailingZeros(slots)));
        }
        return removed;
    }

    public boolean beginsWithKeptItem(List<?> items) {
        Object first = items.stream().filter(Objects::nonNull).findFirst().orElse(null);
        if (first == null || !heap.keepsInstancesOf(first.getClass())) {
            return false;
        }
        Claims.lockForLaunch(heap.structure.readLock());
        try {
            return heap.find(first) != null;
        } finally {
            heap.structure.readLock().unlock();
        }
    }

    private long add(Object[] items) {
        Claims.lockForLaunch(heap.structure.writeLock());
        try (Copier copier = heap.openCopier()) {
            KeptObject[] edges = new KeptObject[items.length];
            boolean areKept = Slices.all(items.length, Slices.OBJECT_BITS, (first, end) -> {
                for (int i = first; i < end; i++) {
                    edges[i] = heap.find(items[i]);
                    if (edges[i] == null && items[i] != null) {
                        return false;
                    }
                }
                return true;
            });
            if (areKept && heap.find(items) == null) {
                int slot = makeRoom(items.length);
                arrays.set(slot, Intake.sendArray(heap, items, edges, copier));
                lastUses.set(slot, heap.nextVisit());
                flip(edges, slot, true);
            }
            return copier.bytesUploaded;
        } finally {
            heap.structure.writeLock().unlock();
        }
    }

    /** Drops the arrays that have gone unused for longest, and returns a free slot. */
    private int makeRoom(int length) {
        while (true) {
            long items = length;
            int free = -1;
            int oldest = -1;
            for (int slot = 0; slot < SLOTS; slot++) {
                if (arrays.get(slot) == null) {
                    free = slot;
                } else {
                    items += arrays.get(slot).length();
                    oldest = oldest < 0 || lastUses.get(slot) < lastUses.get(oldest) ? slot : oldest;
                }
            }
            if (oldest < 0 || free >= 0 && items <= (long) ITEMS_AN_OBJECT * heap.index.size()) {
                return free;
            }
            heap.drop(List.of(remove(oldest)));
        }
    }

    private KeptObject remove(int slot) {
        KeptObject array = arrays.getAndSet(slot, null);
        flip(array.edges, slot, false);
        return array;
    }

    /** Threads that meet the same item store the same bits. */
    private static void flip(KeptObject[] items, int slot, boolean isListed) {
        Slices.over(items.length, (first, end) -> {
            for (int i = first; i < end; i++) {
                if (items[i] != null) {
                    items[i].lists = isListed ? items[i].lists | 1 << slot : items[i].lists & ~(1 << slot);
                }
            }
        });
    }
}
