package dev.sassafras.internal.walk;

import dev.sassafras.internal.host.IdentityTable;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.types.TypePlan;

/**
 * Runs a little ahead of a walk whose front is too narrow for a {@link Sweep}, as along a chain, and brings the identity
 * table's cells into the cache. The walk alone would wait for each cell in turn, since it cannot go on until it knows
 * whether an object is new. The scout does not ask, so its misses overlap. It has no effect on what the walk finds.
 */
final class Scout {
    private final HostGraph graph;
    private final Object[] found = new Object[IdentityTable.PREFETCHED];
    private final Object[] parents = new Object[found.length];
    private int count;

    Scout(HostGraph graph) {
        this.graph = graph;
    }

    /** Looks ahead from the entry that is scanned next, and returns how many scans that covers. */
    int aheadOf(int first) {
        count = 0;
        int entry = first;
        for (; entry < graph.size() && count < found.length; entry++) {
            int parent = graph.parent(entry);
            follow(graph.object(entry), graph.type(entry), parent < 0 ? null : graph.object(parent));
        }
        int next = 0;
        for (; next < count && count < found.length; next++) {
            follow(found[next], graph.plan.known(found[next].getClass()), parents[next]);
        }
        graph.table().prefetch(found, 0, count);
        return entry - first + next;
    }

    private void follow(Object object, TypePlan type, Object parent) {
        if (type == null || type.kind != TypePlan.Kind.INSTANCE) {
            return;
        }
        for (Member field : type.fields.followed) {
            Object child = Raw.getReference(object, field.hostOffset());
            if (child != null && child != parent && count < found.length) {
                found[count] = child;
                parents[count++] = object;
            }
        }
    }
}
