package dev.sassafras.internal.resident;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.host.HostArrays;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * A shortest way to a kept object, for a message. It is searched for only then, so no traversal need note one.
 *
 * @param steps in Java's notation
 */
public record Way(KeptObject start, List<String> steps) {
    private record Link(KeptObject parent, int edge) {}

    /** Along the mirror's references and, given a heap, the host's too. With none from a start, it starts at the end. */
    public static Way to(KeptObject end, List<KeptObject> starts, KeptHeap heap) {
        Map<KeptObject, Link> links = new IdentityHashMap<>();
        ArrayDeque<KeptObject> pending = new ArrayDeque<>(starts);
        starts.forEach(start -> links.put(start, null));
        while (!pending.isEmpty() && !links.containsKey(end)) {
            KeptObject parent = pending.remove();
            for (int edge = 0; edge < parent.edgeCount(); edge++) {
                KeptObject onDevice = edge < parent.edges.length ? parent.edges[edge] : null;
                for (KeptObject next :
                        Arrays.asList(onDevice, heap == null ? null : heap.find(parent.hostEdge(edge)))) {
                    if (next != null && !links.containsKey(next)) {
                        links.put(next, new Link(parent, edge));
                        pending.add(next);
                    }
                }
            }
        }
        List<String> steps = new ArrayList<>();
        KeptObject start = end;
        for (Link link; (link = links.get(start)) != null; start = link.parent) {
            steps.add(link.parent.step(link.edge));
        }
        Collections.reverse(steps);
        return new Way(start, steps);
    }

    public String from(String nameOfStart) {
        return Residence.path(nameOfStart, steps.size(), steps::get);
    }

    /** Beginning with the start's class. */
    @Override
    public String toString() {
        String name = HostArrays.classOf(start.host).getSimpleName();
        return from(start.type.isArray ? "(" + name + " of length " + start.length() + ")" : name);
    }
}
