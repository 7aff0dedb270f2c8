package dev.sassafras.internal.walk;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.host.IdentityTable;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.FieldPlan;
import dev.sassafras.internal.types.TypePlan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Follows the references of many entries at once, on several threads, where a {@link Walk} has a wide front.
 *
 * <p>It takes a batch of edges through three passes. The first reads them, and claims each new object for one edge.
 * The second gives those objects their entries, in the order of their edges. The third completes the other edges.
 * Whatever may load a class, refuse an object or widen an access is left to the walk's own thread.
 */
final class Sweep {

    private static final int SLICE_BITS = 12;
    private static final int SLICE = 1 << SLICE_BITS;
    private static final int MAX_EDGES = 1 << 19;

    private final Walk walk;
    private final HostGraph graph;
    private final IdentityTable table;
    private final List<Slice> slices = new ArrayList<>();
    private final IdentityTable.Claimed claimed = edge -> slices.get(edge >>> SLICE_BITS).found[edge & SLICE - 1];

    /** Where the next batch begins: an entry, and a number among its edges. */
    private int entry;

    private int edge;
    /** Where the batch's edges lie among the graph's. */
    private long firstEdge;

    Sweep(Walk walk, HostGraph graph) {
        this.walk = walk;
        this.graph = graph;
        this.table = graph.table();
    }

    /**
     * How many entries must be waiting, or elements be in an array, for a sweep to pay: by its threads, or once the table
     * has outgrown the cache, by waiting for many cells at once.
     */
    static int leastWidth(HostGraph graph) {
        return graph.table().outgrewCache() ? IdentityTable.PREFETCHED : 4 * SLICE;
    }

    /** Scans from this entry on while the front is wide, and tells the walk how far it has come. */
    void from(int first) {
        entry = first;
        int edges;
        do {
            Deadline.checkInterrupt();
            edges = planBatch();
            walk.scannedUpTo(edge == 0 ? entry : entry + 1);
            if (edges > 0) {
                runBatch(edges);
            }
        } while (edge != 0 || edges > 0 && graph.size() - entry >= leastWidth(graph));
    }

    /** Cuts the next edges into slices, and returns their number. It stops at a {@code Class} object. */
    private int planBatch() {
        firstEdge = graph.nextEdge();
        int edges = 0;
        for (; entry < graph.size() && graph.type(entry).kind != TypePlan.Kind.CLASS; entry++, edge = 0) {
            int count = graph.edgeCount(entry);
            if (edge == 0 && count > 0) {
                if (edges == MAX_EDGES) {
                    break;
                }
                graph.setFirstEdge(entry, firstEdge + (long) edges * Integer.BYTES);
            }
            while (edge < count) {
                if (edges == MAX_EDGES) {
                    return edges;
                } else if (edges % SLICE == 0) {
                    slice(edges / SLICE).beginAt(entry, edge);
                }
                int taken = Math.min(count - edge, SLICE - edges % SLICE);
                edge += taken;
                edges += taken;
            }
        }
        return edges;
    }

    private Slice slice(int number) {
        if (number == slices.size()) {
            slices.add(new Slice(number * SLICE));
        }
        return slices.get(number);
    }

    private void runBatch(int edges) {
        List<Slice> batch = slices.subList(0, (edges - 1) / SLICE + 1);
        graph.addBlankEdges(edges);
        table.reserve(edges);
        Slices.run(batch.size(), slice -> batch.get(slice).claim(Math.min(SLICE, edges - slice * SLICE)));

        int firstNew = graph.size();
        int next = firstNew;
        boolean needsAdmission = false;
        for (Slice slice : batch) {
            slice.firstNew = next;
            next += slice.won.cardinality();
            for (Class<?> type : slice.classes) {
                needsAdmission |= walk.meet(type).isSuspect() || walk.mayBeKept(type);
            }
        }
        table.addBlanks(next - firstNew);
        graph.addRows(next - firstNew);
        Slices.run(batch.size(), slice -> batch.get(slice).number());
        Slices.run(batch.size(), slice -> batch.get(slice).complete());

        for (int fresh = firstNew; needsAdmission && fresh < next; fresh++) {
            walk.admit(fresh);
        }
        batch.forEach(Slice::widen);
    }

    /** Consecutive edges of a batch. */
    private final class Slice {
        private final int start;
        private final int[] parents = new int[SLICE];
        private final int[] accesses = new int[SLICE];
        /** The edges that have claimed their object. */
        private final BitSet won = new BitSet(SLICE);
        /** The edges that reach an array in another way than it has been. */
        private final BitSet widening = new BitSet(SLICE);
        /** Those of the claimed objects. */
        private final Set<Class<?>> classes = new HashSet<>();

        private Object[] found;
        private int firstParent;
        private int firstOfParent;
        private int firstNew;

        Slice(int start) {
            this.start = start;
        }

        void beginAt(int parent, int edgeOfParent) {
            firstParent = parent;
            firstOfParent = edgeOfParent;
        }

        void claim(int count) {
            // A new array, since storing into a young one costs the collector least.
            found = new Object[count];
            read();
            won.clear();
            classes.clear();
            Class<?> lastClass = null;
            for (int i = 0; i < count; i++) {
                if (i % IdentityTable.PREFETCHED == 0) {
                    table.prefetch(found, i, count);
                }
                Object object = found[i];
                int target = object == null ? 0 : table.claim(object, start + i, claimed);
                graph.setEdge(firstEdge, start + i, target);
                if (target == ~(start + i)) {
                    won.set(i);
                    if (object.getClass() != lastClass) {
                        lastClass = object.getClass();
                        classes.add(lastClass);
                    }
                }
            }
        }

        void number() {
            Class<?> lastClass = null;
            TypePlan type = null;
            int target = firstNew;
            for (int i = won.nextSetBit(0); i >= 0; i = won.nextSetBit(i + 1), target++) {
                if (found[i].getClass() != lastClass) {
                    lastClass = found[i].getClass();
                    type = graph.plan.known(lastClass);
                }
                table.settle(found[i], start + i, target);
                graph.describe(target, type, parents[i]);
                if (type.hasElements()) {
                    graph.setAccess(target, accesses[i]);
                }
                graph.setEdge(firstEdge, start + i, target);
            }
        }

        void complete() {
            widening.clear();
            for (int i = won.nextClearBit(0); i < found.length; i = won.nextClearBit(i + 1)) {
                int target = graph.edge(firstEdge, start + i);
                if (target < 0) {
                    target = graph.edge(firstEdge, ~target);
                    graph.setEdge(firstEdge, start + i, target);
                }
                if (target != 0
                        && accesses[i] != ArrayAccesses.NONE
                        && graph.type(target).hasElements()
                        && graph.accessNumber(target) != accesses[i]) {
                    widening.set(i);
                }
            }
        }

        void widen() {
            for (int i = widening.nextSetBit(0); i >= 0; i = widening.nextSetBit(i + 1)) {
                walk.widen(graph.edge(firstEdge, start + i), accesses[i]);
            }
        }

        private void read() {
            for (int i = 0, parent = firstParent, from = firstOfParent; i < found.length; parent++, from = 0) {
                int end = i + Math.min(graph.edgeCount(parent) - from, found.length - i);
                if (end > i && graph.object(parent) instanceof Object[] array) {
                    int access = graph.plan.accesses.elements(graph.access(parent));
                    for (; i < end; i++) {
                        note(i, array[from++], parent, access);
                    }
                }
                FieldPlan fields = graph.type(parent).fields;
                for (; i < end; i++, from++) {
                    Object child = Raw.getReference(graph.object(parent), fields.followed[from].hostOffset());
                    note(i, child, parent, fields.followedAccess[from]);
                }
            }
        }

        private void note(int i, Object child, int parent, int access) {
            found[i] = child;
            parents[i] = parent;
            accesses[i] = access;
        }
    }
}
