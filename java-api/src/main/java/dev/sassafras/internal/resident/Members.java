package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Slices;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The kept objects to which one graph's roots lead. Each counts the references to it from the roots and the other
 * members, so a change costs no more than a look at what its old and new targets lead to. Cycles are found by trial
 * deletion. The structure must be locked for writing.
 */
final class Members {
    /** The other graphs that are homes of members, with how many each has. It may be read with no lock. */
    final Map<KeptGraph, Integer> guestsByHome = new ConcurrentHashMap<>();

    private final KeptGraph graph;
    private final KeptHeap heap;
    private int size;
    /** Null if they have changed since they were last listed. */
    private List<KeptObject> all;

    Members(KeptGraph graph, KeptHeap heap) {
        this.graph = graph;
        this.heap = heap;
    }

    int size() {
        return size;
    }

    List<KeptObject> all() {
        all = all != null ? all : reachableFrom(graph.roots, true);
        return all;
    }

    /** Counts one more reference to each target, and takes in what they lead to. */
    void gain(List<KeptObject> targets) {
        List<KeptObject> gained = new ArrayList<>();
        targets.forEach(target -> addReference(target, gained));
        for (int next = 0; next < gained.size(); next++) {
            countHome(gained.get(next), 1);
            for (KeptObject target : gained.get(next).edges) {
                addReference(target, gained);
            }
        }
        all = size == 0 ? gained : gained.isEmpty() ? all : null;
        size += gained.size();
    }

    /** Counts one reference less to each target, and returns the objects to which the roots no longer lead. */
    List<KeptObject> lose(List<KeptObject> targets) {
        List<KeptObject> lost = unreachableWithout(targets);
        targets.forEach(target -> removeReference(target, lost));
        for (int next = 0; next < lost.size(); next++) {
            countHome(lost.get(next), -1);
            for (KeptObject target : lost.get(next).edges) {
                removeReference(target, lost);
            }
        }
        all = lost.isEmpty() ? all : null;
        size -= lost.size();
        return lost;
    }

    /** Returns the former members. */
    List<KeptObject> clear() {
        List<KeptObject> former = all();
        Slices.forEach(former, object -> object.addReferences(graph, -object.referencesIn(graph)));
        guestsByHome.clear();
        all = List.of();
        size = 0;
        return former;
    }

    /** How many members the roots would not lead to, were the mirror's references counted as they are now. */
    long countUnreachable() {
        return size
                - reachableFrom(graph.roots, true).stream().filter(graph::holds).count();
    }

    /** The {@linkplain KeptObject#isConstant constants} may be left out. */
    List<KeptObject> reachableFrom(List<KeptObject> starts, boolean withConstants) {
        long visit = heap.nextVisit();
        List<KeptObject> found = new ArrayList<>();
        addUnvisited(starts.toArray(KeptObject.NO_EDGES), withConstants, visit, found);
        for (int next = 0; next < found.size(); next++) {
            addUnvisited(found.get(next).edges, withConstants, visit, found);
        }
        return found;
    }

    /**
     * A suspect with more references than the other suspects have to it is still reachable, and so is all that it leads
     * to. Constants form no cycles, so their counts alone will tell.
     */
    private List<KeptObject> unreachableWithout(List<KeptObject> targets) {
        List<KeptObject> suspects = reachableFrom(targets, false);
        suspects.forEach(suspect -> suspect.note = suspect.referencesIn(graph));
        discount(targets.toArray(KeptObject.NO_EDGES));
        suspects.forEach(suspect -> discount(suspect.edges));
        long trial = heap.nextVisit();
        reachableFrom(suspects.stream().filter(suspect -> suspect.note > 0).toList(), false);
        suspects.removeIf(suspect -> suspect.visit > trial);
        return suspects;
    }

    private void addReference(KeptObject target, List<KeptObject> gained) {
        if (target != null && target.addReferences(graph, 1) == 1) {
            gained.add(target);
        }
    }

    private void removeReference(KeptObject target, List<KeptObject> lost) {
        if (target != null && target.addReferences(graph, -1) == 0 && target.isConstant) {
            lost.add(target);
        }
    }

    private void countHome(KeptObject object, int change) {
        if (object.home != null && object.home != graph) {
            guestsByHome.merge(object.home, change, (count, more) -> count + more == 0 ? null : count + more);
        }
    }

    private static void discount(KeptObject[] targets) {
        for (KeptObject target : targets) {
            if (target != null) {
                target.note--;
            }
        }
    }

    private static void addUnvisited(KeptObject[] objects, boolean withConstants, long visit, List<KeptObject> found) {
        for (KeptObject object : objects) {
            if (object != null && object.visit != visit && (withConstants || !object.isConstant)) {
                object.visit = visit;
                found.add(object);
            }
        }
    }
}
