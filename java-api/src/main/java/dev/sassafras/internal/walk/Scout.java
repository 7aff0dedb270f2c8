package dev.sassafras.internal.walk;

import dev.sassafras.internal.host.IdentityTable;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.types.TypePlan;

/**
 * Runs a little ahead of the walk and brings the identity table's cells into the cache. The walk alone would wait for
 * each cell in turn, since it cannot go on until it knows whether an object is new. The scout does not ask, so its
 * misses overlap. It has no effect on what the walk finds.
 */
final class Scout {
    static final int BATCH = 128;

    private final HostGraph graph;
    private final IdentityTable table;
    private final Object[] found = new Object[BATCH];
    private final Object[] parents = new Object[BATCH];
    private final int[] hashes = new int[BATCH];
    private int count;

    Scout(HostGraph graph, IdentityTable table) {
        this.graph = graph;
        this.table = table;
    }

    /** Looks ahead from the entry that is scanned next, and returns how many scans that covers. */
    int aheadOf(int first) {
        count = 0;
        int entry = first;
        for (; entry < graph.size() && entry < first + BATCH && count < BATCH; entry++) {
            int parent = graph.parent(entry);
            follow(graph.object(entry), graph.type(entry), parent < 0 ? null : graph.object(parent));
        }
        int next = 0;
        for (; entry == graph.size() && next < count && count < BATCH; next++) {
            follow(found[next], graph.plan.known(found[next].getClass()), parents[next]);
        }
        table.prefetch(hashes, 0, count);
        return entry - first + next;
    }

    /** Looks at one batch of an array's elements. */
    void aheadIn(Object[] array, int first) {
        int length = Math.min(BATCH, array.length - first);
        for (int i = 0; i < length; i++) {
            hashes[i] = System.identityHashCode(array[first + i]);
        }
        table.prefetch(hashes, 0, length);
    }

    private void follow(Object object, TypePlan type, Object parent) {
        if (type == null || type.kind != TypePlan.Kind.INSTANCE) {
            return;
        }
        for (Member field : type.fields.followed) {
            Object child = Raw.getReference(object, field.hostOffset());
            if (child != null && child != parent && count < BATCH) {
                found[count] = child;
                parents[count] = object;
                hashes[count++] = System.identityHashCode(child);
            }
        }
    }
}
