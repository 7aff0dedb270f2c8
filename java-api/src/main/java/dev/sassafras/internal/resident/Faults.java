package dev.sassafras.internal.resident;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Residence;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The forgotten uploads that one transfer finds, on any of its threads. The one at the lowest address is reported. */
final class Faults {
    /** The objects in which a kernel's work could not be stored. */
    final Set<KeptObject> conflicting = new HashSet<>();

    private KeptObject culprit;
    private int place;

    private record Way(KeptObject parent, int edge) {}

    synchronized void add(KeptObject object, int changed) {
        if (culprit == null || object.address < culprit.address || object == culprit && changed < place) {
            culprit = object;
            place = changed;
        }
    }

    synchronized void addConflict(KeptObject object, int changed) {
        conflicting.add(object);
        add(object, changed);
    }

    /** Null if there is no fault. */
    synchronized KeptObject culprit() {
        return culprit;
    }

    /** Returns null if there is no fault. The path may take the host's references, which lead to what was unlinked. */
    synchronized DeviceException report(List<KeptObject> roots, KeptHeap heap) {
        if (culprit == null) {
            return null;
        }
        Map<KeptObject, Way> ways = new IdentityHashMap<>();
        ArrayDeque<KeptObject> pending = new ArrayDeque<>(roots);
        roots.forEach(root -> ways.put(root, null));
        while (!pending.isEmpty() && !ways.containsKey(culprit)) {
            KeptObject parent = pending.remove();
            for (int edge = 0; edge < parent.edges.length; edge++) {
                for (KeptObject next : new KeptObject[] {parent.edges[edge], heap.find(parent.hostEdge(edge))}) {
                    if (next != null && !ways.containsKey(next)) {
                        ways.put(next, new Way(parent, edge));
                        pending.add(next);
                    }
                }
            }
        }
        ArrayDeque<String> steps = new ArrayDeque<>(List.of(culprit.baseline.step(place)));
        KeptObject start = culprit;
        for (Way way; (way = ways.get(start)) != null; start = way.parent()) {
            steps.addFirst(way.parent().step(way.edge()));
        }
        String name = start.host.getClass().getSimpleName();
        return Residence.forgottenUpload(
                Residence.path(start.type.isArray ? "(" + name + " of length " + start.length() + ")" : name, steps));
    }
}
