package dev.sassafras.internal.resident;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.IdentityTable;
import dev.sassafras.internal.host.NativeMemory;
import dev.sassafras.internal.host.Sessions;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.host.View;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/**
 * Walks the host's objects through every field that can travel, and puts those on the device that are not there yet.
 * Nothing that was kept changes, and closing it before {@link #send} drops the new ones, so a refusal leaves all as it
 * was. The structure must be locked for writing.
 */
final class Intake implements AutoCloseable {
    /** The class of {@code List.of} that holds its items in an array, and nothing else. */
    private static final Class<?> UNMODIFIABLE_LIST = List.of(1, 2, 3).getClass();

    private static final int ROOT = -1;

    final List<KeptObject> created = new ArrayList<>();
    /** The objects that were kept before and can change, and the references in which the host's differ. */
    final List<KeptObject> refreshed = new ArrayList<>();

    final Relinks relinks = new Relinks();

    private final KeptHeap heap;
    private final KeptGraph graph;
    private final PendingStores stores;
    private final long visit;
    private final List<KeptObject> reached = new ArrayList<>();
    /** The places of those to which the way leads through something that graphs may share. */
    private final BitSet inValues = new BitSet();

    /** The new views of native memory that is not kept yet. Their arenas stay open meanwhile. */
    private final List<KeptView> waiting = new ArrayList<>();

    private final Sessions sessions = new Sessions();

    private int scanned;
    private KeptObject root;
    private KeptGraph home;
    private boolean isSent;

    /** For a graph whose objects are sent again, and which may not take in another's. */
    Intake(KeptHeap heap, KeptGraph graph) {
        this(heap, graph, new PendingStores());
    }

    /** For a walk that ends at whatever is kept. */
    Intake(KeptHeap heap, PendingStores stores) {
        this(heap, null, stores);
    }

    private Intake(KeptHeap heap, KeptGraph graph, PendingStores stores) {
        this.heap = heap;
        this.graph = graph;
        this.stores = stores;
        this.visit = heap.nextVisit();
    }

    /** Keeps an array that nobody writes, of objects that are kept. */
    static KeptObject sendArray(KeptHeap heap, Object[] array, KeptObject[] elements, Copier copier) {
        try (Intake intake = new Intake(heap, new PendingStores())) {
            KeptObject object = intake.create(array, KeptType.of(array.getClass()), true);
            object.edges = elements;
            intake.place();
            intake.send(copier);
            return object;
        }
    }

    /** The objects that are new get this home. */
    KeptObject take(Object host, KeptGraph homeOfNew) {
        home = homeOfNew;
        int first = scanned;
        root = reach(host, null, ROOT);
        for (; scanned < reached.size(); scanned++) {
            scan(reached.get(scanned));
        }
        // Backwards, since an object tends to come before those that it leads to.
        for (int place = scanned - 1; place >= first; place--) {
            reached.get(place).noteIfConstant();
        }
        return root;
    }

    /** The first half of the work, and the only one that takes device memory. */
    void place() {
        createMemory();
        Contents.prepare(created);
        if (!refreshed.isEmpty()) {
            Headroom.require(Headroom.bytesFor(refreshed.size(), created.size(), 0));
        }
        heap.chunks.place(created);
    }

    void send(Copier copier) {
        heap.contents.create(copier, created);
        isSent = true;
    }

    @Override
    public void close() {
        if (!isSent) {
            heap.drop(created);
        }
        sessions.release();
    }

    /** The guess is the mirror's target, or null. */
    private KeptObject reach(Object host, KeptObject guess, int parent) {
        if (host == null) {
            return null;
        }
        KeptObject object = guess != null && guess.host == host ? guess : heap.find(host);
        if (object != null && (object.visit == visit || graph == null || object.isConstant || host instanceof Class)) {
            return object;
        }
        KeptType type = object != null ? object.type : KeptType.of(HostArrays.classOf(host));
        boolean isInValue = type.isValue || parent != ROOT && inValues.get(parent);
        if (object == null) {
            object = create(host, type, type.isArray ? isFrozenArray(host, parent) : type.isFrozen);
        } else if (!object.isFrozen && !graph.holds(object)) {
            if (isInValue) {
                return object;
            }
            throw Residence.keptTwice(
                    host,
                    parent == ROOT ? null : Way.to(object, List.of(root), heap).toString());
        }
        object.visit = visit;
        if (isInValue) {
            inValues.set(reached.size());
        }
        reached.add(object);
        return object;
    }

    private KeptObject create(Object host, KeptType type, boolean isFrozen) {
        KeptObject object = type.ofView.isEmpty()
                ? new KeptObject(host, type, isFrozen ? null : home)
                : new KeptView(host, type, home);
        created.add(object);
        try {
            heap.index.add(object);
        } catch (OutOfMemoryError e) {
            created.remove(created.size() - 1);
            throw e;
        }
        return object;
    }

    private void scan(KeptObject object) {
        boolean isNew = object.chunk == null;
        if (isNew && object.edgeCount() > 0) {
            object.edges = new KeptObject[object.edgeCount()];
        } else if (!isNew && !object.isFrozen) {
            refreshed.add(object);
        }
        Object[] unseen = isNew && object.host instanceof Object[] array ? array : null;
        if (unseen != null && unseen.length > 1 << Slices.BITS) {
            // An object's first hash takes a call into the JVM.
            Slices.forEach(Arrays.asList(unseen), System::identityHashCode);
        }
        for (int edge = 0; edge < object.edges.length; edge++) {
            if (unseen != null && edge % IdentityTable.PREFETCHED == 0) {
                heap.index.prefetch(unseen, edge);
            }
            KeptObject target = reach(stores.hostEdge(object, edge), object.edges[edge], scanned);
            if (isNew) {
                object.edges[edge] = target;
            } else if (target != object.edges[edge] && !object.isFrozen) {
                relinks.add(object, edge, target);
            }
        }
        if (isNew && object instanceof KeptView view) {
            findMemory(view);
        }
    }

    private void findMemory(KeptView kept) {
        View view = kept.view;
        kept.refusal = sessions.acquire(view.session());
        boolean isNative = kept.refusal == Sessions.OPEN && view.isNative();
        Object memory = isNative ? heap.memories.holding(view, kept.host) : view.array();
        if (isNative && memory == null) {
            waiting.add(kept);
        } else if (view.bytes() > 0) {
            kept.show(reach(memory, null, scanned));
        }
    }

    /** Only now is it known which views overlap. */
    private void createMemory() {
        NavigableMap<Long, NativeMemory> stretches =
                NativeMemory.covering(waiting.stream().map(kept -> kept.view).toList());
        Map<NativeMemory, List<KeptView>> shown = new LinkedHashMap<>();
        for (KeptView kept : waiting) {
            shown.computeIfAbsent(stretches.floorEntry(kept.view.start()).getValue(), first -> new ArrayList<>())
                    .add(kept);
        }
        shown.forEach((memory, views) -> {
            home = views.get(0).home;
            KeptObject object = create(memory, KeptType.of(byte[].class), false);
            heap.memories.add(memory, views);
            views.forEach(view -> view.show(object));
        });
    }

    /** Knows the arrays that the JDK never writes and never gives out. */
    private boolean isFrozenArray(Object array, int parent) {
        Class<?> element = array.getClass().getComponentType();
        if (Array.getLength(array) == 0
                || element.isEnum() && ClassFacts.reference(element, "enumConstants") == array) {
            return true;
        }
        Class<?> owner = parent == ROOT ? null : reached.get(parent).host.getClass();
        return owner == String.class || owner == BigInteger.class || owner == UNMODIFIABLE_LIST;
    }
}
