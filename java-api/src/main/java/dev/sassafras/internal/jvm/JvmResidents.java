package dev.sassafras.internal.jvm;

import dev.sassafras.internal.Residence;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Resident data on {@code jvm}, where the host's objects are the device's and nothing moves, so no upload can be
 * forgotten. It refuses to keep or name what the other devices do, as far as {@link Reflected} can see.
 */
final class JvmResidents {
    private final List<Graph> graphs = new CopyOnWriteArrayList<>();

    synchronized Residence keep(List<Object> roots) {
        graphs.forEach(Graph::recount);
        Graph graph = new Graph(roots);
        graph.upload(List.of());
        graphs.add(graph);
        return graph;
    }

    void closeAll() {
        graphs.forEach(Graph::close);
    }

    private final class Graph extends Residence {
        private final List<Object> roots;
        private Set<Object> members = Reflected.newSet();

        Graph(List<Object> roots) {
            this.roots = new ArrayList<>(roots);
        }

        @Override
        public void download(List<Object> named) {
            synchronized (JvmResidents.this) {
                requireKept(named);
            }
        }

        @Override
        public void upload(List<Object> named) {
            synchronized (JvmResidents.this) {
                requireKept(named);
                List<Object> sent = Reflected.reachable(named.isEmpty() ? roots : named);
                for (Object object : sent) {
                    for (Graph other : graphs) {
                        if (!members.contains(object)
                                && other.members.contains(object)
                                && Reflected.isMutable(object)) {
                            throw keptTwice(object, null);
                        }
                    }
                }
                recount();
            }
        }

        @Override
        public void close() {
            synchronized (JvmResidents.this) {
                isClosed = true;
                graphs.remove(this);
                roots.clear();
                members.clear();
            }
        }

        private void requireKept(List<Object> named) {
            requireOpen();
            if (!members.containsAll(named)) {
                recount();
            }
            for (Object object : named) {
                if (!members.contains(object) && !formerMembers.contains(object)) {
                    throw notKept(object);
                }
            }
        }

        private void recount() {
            Set<Object> reached = Reflected.newSet();
            reached.addAll(Reflected.reachable(roots));
            for (Object object : members) {
                if (!reached.contains(object)) {
                    formerMembers.add(object);
                }
            }
            members = reached;
        }
    }
}
