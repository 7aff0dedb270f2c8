package dev.sassafras.internal.kept;

import dev.sassafras.internal.host.Initialization;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.launch.Arguments;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.Placed;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Lets a small graph serve later launches whose graphs have the same shape: the same classes, lengths and references,
 * ending at the same kept objects. Between launches it holds no other object of the host's.
 */
public final class Retrace {
    private static final int MAX_ENTRIES = 64;

    private final HostGraph graph;
    private final int[] lengths;

    /** For each slot that is {@link Placed}, the classes that the walk was told of; else null. */
    private final List<Set<TypePlan>> placedTypes = new ArrayList<>();

    private int sharedCount;
    private boolean sharedFit;

    private Retrace(HostGraph graph) {
        for (Placed placed : graph.placed) {
            placedTypes.add(placed == null ? null : Set.copyOf(placed.types()));
        }
        this.graph = graph;
        this.lengths = new int[graph.size()];
        for (int entry = 1; entry < lengths.length; entry++) {
            lengths[entry] = graph.type(entry).isArray() ? Array.getLength(graph.object(entry)) : 0;
        }
    }

    /** Returns null if a walk is as quick, or alone can tell which {@code Class} objects a launch needs. */
    public static Retrace of(HostGraph graph) {
        for (int entry = 1; entry < graph.size(); entry++) {
            if (graph.size() > MAX_ENTRIES || graph.type(entry).kind == TypePlan.Kind.CLASS) {
                return null;
            }
        }
        return new Retrace(graph);
    }

    /** Lets go of the objects that are not kept. */
    public void unbind() {
        Arrays.fill(graph.placed, null);
        for (int entry = 1; entry < graph.size(); entry++) {
            if (!graph.isKept(entry)) {
                graph.table().replace(entry, null);
            }
        }
    }

    /** Puts a launch's objects in the entries, and returns whether they fit. The heap's structure must be locked. */
    boolean bind(Arguments arguments, KeptHeap heap) {
        Root[] roots = graph.plan.roots;
        // As in a walk, this comes before any static field is read.
        for (int slot = 0; slot < roots.length; slot++) {
            Class<?> type =
                    roots[slot] instanceof Root.Initialized flag ? flag.type().get() : null;
            if (type != null && Initialization.isUsable(type) != graph.usableClasses.get(slot)) {
                return false;
            }
        }
        sharedCount = 0;
        sharedFit = true;
        for (int slot = 0; slot < roots.length; slot++) {
            Object root = rootObject(roots[slot], arguments);
            if (!(root instanceof Placed placed
                    ? bindPlaced(slot, placed)
                    : placedTypes.get(slot) == null && bind(graph.rootEntries[slot], root))) {
                return false;
            }
        }
        if (sharedCount != graph.sharedEntries.size()) {
            return false;
        }
        // The walk numbers an object after the one that leads to it.
        for (int entry = 1; entry < graph.size(); entry++) {
            Object parent = graph.object(entry);
            if (heap.find(parent) != graph.kept(entry)) {
                return false;
            }
            for (int i = 0, count = graph.edgeCount(entry); i < count; i++) {
                Object child = parent instanceof Object[] array
                        ? array[i]
                        : Raw.getReference(
                                parent, graph.type(entry).fields.followed[i].hostOffset());
                if (!bind(graph.edge(graph.firstEdge(entry), i), child)) {
                    return false;
                }
            }
        }
        return graph.reach == null || graph.reach.serves(graph);
    }

    private static Object rootObject(Root root, Arguments arguments) {
        if (root instanceof Root.Argument argument) {
            return arguments.argument(argument.role());
        } else if (root instanceof Root.Static field
                && field.isReference()
                && field.use().read()) {
            return field.reference();
        }
        return root instanceof Root.Text text ? text.interned() : null;
    }

    private boolean bindPlaced(int slot, Placed placed) {
        if (placedTypes.get(slot) == null || !placedTypes.get(slot).containsAll(placed.types())) {
            return false;
        }
        graph.placed[slot] = placed;
        placed.forEachShared((object, access) -> {
            int entry = sharedCount < graph.sharedEntries.size() ? graph.sharedEntries.get(sharedCount++) : 0;
            sharedFit = sharedFit
                    && bind(entry, object)
                    && graph.plan.accesses.union(access, graph.accessNumber(entry)) == graph.accessNumber(entry);
        });
        return sharedFit;
    }

    private boolean bind(int entry, Object object) {
        if (entry == 0 || object == null || graph.object(entry) != null) {
            return graph.object(entry) == object && (entry == 0) == (object == null);
        }
        TypePlan type = graph.type(entry);
        if (object.getClass() != type.type() || type.isArray() && Array.getLength(object) != lengths[entry]) {
            return false;
        }
        for (int other = 1; other < graph.size(); other++) {
            if (graph.object(other) == object) {
                return false;
            }
        }
        graph.table().replace(entry, object);
        return true;
    }
}
