package dev.sassafras.internal.jvm;

import dev.sassafras.internal.Launch;
import dev.sassafras.internal.Residence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Resident data on {@code jvm}, where the host's objects are the device's and nothing moves. It makes the refusals of
 * the other devices, as far as {@link Reflected} can see, so that a program that works here works there.
 */
final class JvmResidents {
    private final List<Graph> graphs = new CopyOnWriteArrayList<>();
    private final boolean checksUploads = Residence.checksUploads();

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

    /** Nothing says what a kernel may write here, so a failure spoils what it did write. */
    <T> T guard(Launch launch, Supplier<T> kernel) {
        if (graphs.isEmpty()) {
            return kernel.get();
        }
        Map<Object, Long> before = begin(Reflected.reachable(Arrays.asList(launch.arguments())));
        boolean failed = true;
        try {
            T result = kernel.get();
            failed = false;
            return result;
        } finally {
            end(before, failed);
        }
    }

    private synchronized Map<Object, Long> begin(List<Object> reached) {
        Map<Object, Long> digests = new IdentityHashMap<>();
        for (Object object : reached) {
            for (Graph graph : graphs) {
                if (graph.members.contains(object) && Reflected.isMutable(object)) {
                    if (!graph.spoiled.isEmpty()) {
                        throw Residence.spoiled();
                    }
                    long digest = Reflected.digest(object);
                    if (graph.launches == 0 && graph.agreed.getOrDefault(object, digest) != digest) {
                        throw Residence.forgottenUpload("a " + object.getClass().getTypeName());
                    }
                    digests.put(object, digest);
                }
            }
        }
        graphs.forEach(graph -> graph.launches++);
        return digests;
    }

    private synchronized void end(Map<Object, Long> before, boolean failed) {
        graphs.forEach(graph -> graph.launches = Math.max(0, graph.launches - 1));
        if (!failed && !checksUploads) {
            return;
        }
        before.forEach((object, digest) -> {
            for (Graph graph : graphs) {
                if (graph.members.contains(object) && digest != Reflected.digest(object)) {
                    graph.agree(object);
                    if (failed) {
                        graph.spoiled.add(object);
                    }
                }
            }
        });
    }

    private final class Graph extends Residence {
        private final List<Object> roots;
        private final Set<Object> spoiled = Reflected.newSet();
        /** The digests after the last upload or launch, if uploads are checked. */
        private final Map<Object, Long> agreed = new IdentityHashMap<>();

        private Set<Object> members = Reflected.newSet();
        /** How many launches are running, any of which may be writing to it. */
        private int launches;

        Graph(List<Object> roots) {
            this.roots = new ArrayList<>(roots);
        }

        @Override
        public void download(List<Object> named) {
            synchronized (JvmResidents.this) {
                requireKept(named);
                if (!spoiled.isEmpty()) {
                    throw spoiled();
                }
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
                for (Object object : sent) {
                    spoiled.remove(object);
                    agree(object);
                }
            }
        }

        @Override
        public void close() {
            synchronized (JvmResidents.this) {
                isClosed = true;
                graphs.remove(this);
                roots.clear();
                members.clear();
                spoiled.clear();
                agreed.clear();
            }
        }

        private void agree(Object object) {
            if (checksUploads) {
                agreed.put(object, Reflected.digest(object));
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
                    spoiled.remove(object);
                    agreed.remove(object);
                }
            }
            members = reached;
        }
    }
}
