package dev.sassafras.internal.resident;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Changes to the references of kept objects, which the mirror takes in one step. Those of one object are adjacent. */
final class Relinks {
    /** The objects that are changed, each once. */
    final List<KeptObject> objects = new ArrayList<>();

    private final List<Relink> all = new ArrayList<>();

    private record Relink(KeptObject object, int edge, KeptObject before, KeptObject after) {}

    void add(KeptObject object, int edge, KeptObject target) {
        addOnce(objects, object);
        all.add(new Relink(object, edge, object.edges[edge], target));
    }

    static void addOnce(List<KeptObject> objects, KeptObject object) {
        if (objects.isEmpty() || objects.get(objects.size() - 1) != object) {
            objects.add(object);
        }
    }

    void apply() {
        for (Relink relink : all) {
            relink.object.edges[relink.edge] = relink.after;
        }
    }

    void undo() {
        for (Relink relink : all) {
            relink.object.edges[relink.edge] = relink.before;
        }
    }

    Set<KeptGraph> holders() {
        Set<KeptGraph> holders = new LinkedHashSet<>();
        objects.forEach(object -> holders.addAll(object.holders()));
        return holders;
    }

    /** Once they are applied, counts them in each graph, and returns the members that each has lost. */
    Map<KeptGraph, List<KeptObject>> recount() {
        // First, since the references of an object that a graph gains are counted as they are now.
        Map<KeptGraph, List<Relink>> byHolder = new LinkedHashMap<>();
        for (Relink relink : all) {
            relink.object.home.version++;
            for (KeptGraph holder : relink.object.holders()) {
                byHolder.computeIfAbsent(holder, graph -> new ArrayList<>()).add(relink);
            }
        }
        Map<KeptGraph, List<KeptObject>> lost = new LinkedHashMap<>();
        byHolder.forEach((graph, relinks) -> {
            graph.members.gain(relinks.stream().map(Relink::after).toList());
            lost.put(
                    graph,
                    graph.members.lose(relinks.stream().map(Relink::before).toList()));
        });
        return lost;
    }
}
