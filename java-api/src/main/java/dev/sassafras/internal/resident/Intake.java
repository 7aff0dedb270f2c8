package dev.sassafras.internal.resident;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.host.ClassFacts;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Walks the host's objects through every field that can travel, and puts them on the device. Nothing that is kept
 * changes before {@link #send}, so a refusal leaves all as it was.
 */
final class Intake {
    /** The class of {@code List.of} that holds its items in an array, and nothing else. */
    private static final Class<?> UNMODIFIABLE_LIST = List.of(1, 2, 3).getClass();

    private final KeptHeap heap;
    private final KeptGraph graph;
    private final long visit;
    private final PendingStores stores;
    private final Map<Object, KeptObject> fresh = new IdentityHashMap<>();
    private final List<KeptObject> created = new ArrayList<>();
    private final List<KeptObject> refreshed = new ArrayList<>();
    private final List<KeptObject[]> refreshedEdges = new ArrayList<>();
    private final ArrayDeque<Reached> pending = new ArrayDeque<>();

    /** {@code isInValue} says that the way here leads through something that graphs may share. */
    private record Reached(KeptObject object, Reached parent, int edge, boolean isInValue) {}

    /**
     * @param graph the graph whose objects are sent again, and which may not take in another's; with null, the walk
     *     ends at whatever is kept
     */
    Intake(KeptHeap heap, KeptGraph graph) {
        this(heap, graph, new PendingStores());
    }

    Intake(KeptHeap heap, KeptGraph graph, PendingStores stores) {
        this.stores = stores;
        this.heap = heap;
        this.graph = graph;
        this.visit = heap.nextVisit();
    }

    KeptObject take(Object root) {
        KeptObject object = reach(root, null, 0);
        while (!pending.isEmpty()) {
            scan(pending.remove());
        }
        return object;
    }

    /** Returns the objects that were kept before and whose references have changed. */
    List<KeptObject> send(Copier copier) {
        place();
        return sendPlaced(copier);
    }

    /** The first half of {@link #send}, and the only one that takes device memory. */
    void place() {
        Contents.prepare(created);
        if (!refreshed.isEmpty()) {
            Headroom.require(Headroom.bytesFor(refreshed.size(), created.size(), 0, heap.size()));
        }
        heap.chunks.place(created);
    }

    List<KeptObject> sendPlaced(Copier copier) {
        try {
            heap.contents.send(copier, created, Copier.Mode.CREATE);
        } catch (RuntimeException | Error e) {
            heap.chunks.drop(created);
            throw e;
        }
        heap.add(created);
        List<KeptObject> rewired = new ArrayList<>();
        for (int i = 0; i < refreshed.size(); i++) {
            KeptObject object = refreshed.get(i);
            if (!Arrays.equals(object.edges, refreshedEdges.get(i))) {
                object.edges = refreshedEdges.get(i);
                rewired.add(object);
            }
        }
        return rewired;
    }

    List<KeptObject> created() {
        return created;
    }

    /** The objects that were kept before and must be overwritten. */
    List<KeptObject> refreshed() {
        return refreshed;
    }

    private KeptObject reach(Object host, Reached parent, int edge) {
        if (host == null) {
            return null;
        }
        KeptObject object = heap.find(host);
        if (object == null) {
            object = fresh.get(host);
        }
        if (object != null && object.visit == visit) {
            return object;
        }
        boolean isInValue = parent != null && parent.isInValue() || Residence.isValue(host);
        if (object == null) {
            KeptType type = KeptType.of(host.getClass());
            object = new KeptObject(host, type, type.isArray ? isFrozenArray(host, parent) : type.isFrozen);
            fresh.put(host, object);
            created.add(object);
        } else if (graph == null || host instanceof String || host instanceof Class) {
            return object;
        } else if (!object.isFrozen && !object.holders.contains(graph)) {
            if (isInValue) {
                return object;
            }
            throw Residence.keptTwice(host, path(parent, edge));
        }
        object.visit = visit;
        pending.add(new Reached(object, parent, edge, isInValue));
        return object;
    }

    private void scan(Reached reached) {
        KeptObject object = reached.object();
        int count = object.edgeCount();
        KeptObject[] edges = count == 0 ? KeptObject.NO_EDGES : new KeptObject[count];
        for (int edge = 0; edge < count; edge++) {
            edges[edge] = reach(stores.hostEdge(object, edge), reached, edge);
        }
        if (object.chunk == null) {
            object.edges = edges;
        } else if (!object.isFrozen) {
            refreshed.add(object);
            refreshedEdges.add(edges);
        }
    }

    /** Knows the arrays that the JDK never writes and never gives out. */
    private static boolean isFrozenArray(Object array, Reached parent) {
        Class<?> element = array.getClass().getComponentType();
        if (Array.getLength(array) == 0
                || element.isEnum() && ClassFacts.reference(element, "enumConstants") == array) {
            return true;
        }
        Class<?> owner = parent == null ? null : parent.object().host.getClass();
        return owner == String.class || owner == BigInteger.class || owner == UNMODIFIABLE_LIST;
    }

    private static String path(Reached last, int lastEdge) {
        if (last == null) {
            return null;
        }
        ArrayDeque<String> steps = new ArrayDeque<>(List.of(last.object().step(lastEdge)));
        Reached current = last;
        for (; current.parent() != null; current = current.parent()) {
            steps.addFirst(current.parent().object().step(current.edge()));
        }
        return Residence.path(current.object().host.getClass().getSimpleName(), steps);
    }
}
