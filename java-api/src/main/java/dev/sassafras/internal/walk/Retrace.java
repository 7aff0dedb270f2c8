package dev.sassafras.internal.walk;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.Initialization;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.launch.Arguments;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.resident.KeptObject;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.TypePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Lets a graph serve a later launch with no walk, if that launch's objects lead to each other in just the same way. A
 * walk must look each object up, and finds it only after its parent. This compares each reference with the one object
 * that it should be, so all cores can share even a chain.
 *
 * <p>Most entries must have the very objects that they had. A few may be <i>loose</i>: those take any object of the
 * same class and length, such as the new lambda of each call, and hold none between launches.
 */
public final class Retrace {
    private static final int MOST_LOOSE = 64;

    private final HostGraph graph;
    private final int[] loose = new int[MOST_LOOSE];
    /** For each of those that is an array. */
    private final long[] lengths = new long[MOST_LOOSE];
    /** For each slot that is {@link Placed}, the classes that the walk was told of; else null. */
    private final List<Set<TypePlan>> placedTypes = new ArrayList<>();

    private int looseCount;
    /** The highest entry to which a reference has been compared. Only a higher one may still get another object. */
    private int highestSeen;
    /** How many of the shared entries have been bound, or -1 once one has not fitted. */
    private int shared;

    Retrace(HostGraph graph) {
        this.graph = graph;
        for (Placed placed : graph.placed) {
            placedTypes.add(placed == null ? null : Set.copyOf(placed.types()));
        }
    }

    /**
     * For a graph that is so small that it need hold none of the host's objects between launches, but for kept ones.
     * Returns null for any other.
     */
    public static Retrace of(HostGraph graph) {
        if (!isSmall(graph)) {
            return null;
        }
        Retrace retrace = new Retrace(graph);
        for (int entry = 1; entry < graph.size(); entry++) {
            if (!graph.isKept(entry)) {
                retrace.noteLoose(entry);
            }
        }
        return retrace;
    }

    /** Only a walk can tell which {@code Class} objects a launch needs, so their entries are never loose. */
    static boolean isSmall(HostGraph graph) {
        return graph.size() <= MOST_LOOSE && !graph.hasClasses;
    }

    /** Lets go of the objects of the loose entries. */
    public void unbind() {
        graph.views.release();
        Arrays.fill(graph.placed, null);
        for (int i = 0; i < looseCount; i++) {
            graph.table().replace(loose[i], null);
        }
    }

    /**
     * Puts a launch's objects in an unbound graph, and returns whether they fit.
     *
     * @param heap null if nothing is kept; otherwise its structure must be locked
     */
    public boolean bind(Arguments arguments, KeptHeap heap) {
        highestSeen = 0;
        shared = 0;
        if (graph.reach != null && !graph.reach.serves(graph) || !areClassesAsUsable() || !bindRoots(arguments)) {
            return false;
        }
        // The walk numbers an object after the one that leads to it, and what differs tends to be near the roots.
        int entry = 1;
        for (; entry < Math.min(graph.size(), 1 << Slices.OBJECT_BITS) && !isWide(entry); entry++) {
            if (!fits(entry, heap, true)) {
                return false;
            }
        }
        return (entry == graph.size() || restFits(entry, heap)) && graph.views.areAsBefore(heap);
    }

    /** As in a walk, this comes before any static field is read. */
    private boolean areClassesAsUsable() {
        Root[] roots = graph.plan.roots;
        for (int slot = 0; slot < roots.length; slot++) {
            Class<?> type =
                    roots[slot] instanceof Root.Initialized flag ? flag.type().get() : null;
            if (type != null && Initialization.isUsable(type) != graph.usableClasses.get(slot)) {
                return false;
            }
        }
        return graph.usableEnums.isEmpty()
                || graph.usableEnums.entrySet().stream()
                        .allMatch(found -> Initialization.isUsable(found.getKey()) == found.getValue());
    }

    private boolean bindRoots(Arguments arguments) {
        Root[] roots = graph.plan.roots;
        for (int slot = 0; slot < roots.length; slot++) {
            Object root = Walk.objectOf(roots[slot], arguments);
            boolean fits = root instanceof Placed placed
                    ? bindPlaced(slot, placed)
                    : roots[slot] instanceof Root.ClassTable
                            || placedTypes.get(slot) == null && bind(graph.rootEntries[slot], root);
            if (!fits) {
                return false;
            }
        }
        return shared == graph.sharedEntries.size();
    }

    private boolean bindPlaced(int slot, Placed placed) {
        if (placedTypes.get(slot) == null || !placedTypes.get(slot).containsAll(placed.types())) {
            return false;
        }
        graph.placed[slot] = placed;
        placed.forEachShared((object, access) -> {
            int entry = shared >= 0 && shared < graph.sharedEntries.size() ? graph.sharedEntries.get(shared) : 0;
            boolean fits = bind(entry, object)
                    && graph.plan.accesses.union(access, graph.accessNumber(entry)) == graph.accessNumber(entry);
            shared = fits ? shared + 1 : -1;
        });
        return shared >= 0;
    }

    private boolean restFits(int firstEntry, KeptHeap heap) {
        for (int i = 0; i < looseCount; i++) {
            if (graph.object(loose[i]) == null) {
                return false;
            }
        }
        Deadline.checkInterrupt();
        return Slices.all(graph.size(), Slices.OBJECT_BITS, (first, end) -> {
            int entry = Math.max(first, firstEntry);
            while (entry < end && fits(entry, heap, false)) {
                entry++;
            }
            return entry >= end;
        });
    }

    private boolean isWide(int entry) {
        return graph.object(entry) != null && graph.edgeCount(entry) > 1 << Slices.BITS;
    }

    /** Unless it may bind, several threads may call this at once. */
    private boolean fits(int entry, KeptHeap heap, boolean mayBind) {
        Object object = graph.object(entry);
        if (object == null && (!mayBind || (object = graph.views.memoryFor(entry)) == null || !bind(entry, object))) {
            return false;
        }
        KeptObject kept = heap != null && heap.keepsInstancesOf(object.getClass()) ? heap.find(object) : null;
        if (kept != null || graph.isKept(entry)) {
            return kept == graph.kept(entry);
        }
        long edges = graph.firstEdge(entry);
        if (object instanceof Object[] array) {
            int count = graph.edgeCount(entry);
            return count > 1 << Slices.BITS
                    ? Slices.all(count, Slices.BITS, (first, end) -> elementsFit(array, edges, first, end, false))
                    : elementsFit(array, edges, 0, count, mayBind);
        }
        Member[] followed = graph.type(entry).fields.followed;
        for (int i = 0; i < followed.length; i++) {
            int target = graph.edge(edges, i);
            if (object instanceof Class
                    ? placeAmongLoose(target) >= 0 || !leadsTo(target, graph.object(target), mayBind)
                    : !leadsTo(target, Raw.getReference(object, followed[i].hostOffset()), mayBind)) {
                return false;
            }
        }
        return true;
    }

    private boolean elementsFit(Object[] array, long edges, int first, int end, boolean mayBind) {
        for (int i = first; i < end; i++) {
            if (!leadsTo(graph.edge(edges, i), array[i], mayBind)) {
                return false;
            }
        }
        return true;
    }

    private boolean leadsTo(int entry, Object object, boolean mayBind) {
        return mayBind ? bind(entry, object) : graph.object(entry) == object;
    }

    private boolean bind(int entry, Object object) {
        int seen = highestSeen;
        highestSeen = Math.max(seen, entry);
        if (graph.object(entry) == object || object == null) {
            return (entry == 0) == (object == null);
        } else if (entry <= seen
                || HostArrays.classOf(object) != graph.type(entry).type()
                || !loosen(entry)) {
            return false;
        } else if (graph.type(entry).isArray() && HostArrays.length(object) != lengths[placeAmongLoose(entry)]) {
            return false;
        }
        for (int i = 0; i < looseCount; i++) {
            if (graph.object(loose[i]) == object) {
                return false;
            }
        }
        // It may come from another entry, as where two buffers have changed places.
        int former = looseCount + graph.gates.size() + 1 == graph.size()
                ? 0
                : graph.table().find(object);
        if (former != 0 && (former <= seen || !loosen(former))) {
            return false;
        }
        graph.table().replace(entry, object);
        return true;
    }

    /** Returns whether the entry is loose now, and then it has no object. */
    private boolean loosen(int entry) {
        if (graph.object(entry) != null) {
            if (looseCount == MOST_LOOSE || graph.isKept(entry) || graph.object(entry) instanceof Class) {
                return false;
            }
            noteLoose(entry);
            graph.table().replace(entry, null);
        }
        return true;
    }

    private void noteLoose(int entry) {
        lengths[looseCount] = graph.type(entry).isArray() ? HostArrays.length(graph.object(entry)) : 0;
        loose[looseCount++] = entry;
    }

    private int placeAmongLoose(int entry) {
        int place = looseCount - 1;
        while (place >= 0 && loose[place] != entry) {
            place--;
        }
        return place;
    }
}
