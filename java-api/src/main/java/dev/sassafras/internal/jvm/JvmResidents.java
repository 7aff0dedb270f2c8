package dev.sassafras.internal.jvm;

import dev.sassafras.DeviceException;
import dev.sassafras.Loan;
import dev.sassafras.internal.Residence;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Resident data on {@code jvm}, where the host's objects are the device's and nothing moves, so no upload can be
 * forgotten. It refuses to keep or name what the other devices do, as far as {@link Reflected} can see.
 *
 * <p>Kernels change references unseen, so a graph is walked again before it is the reason for a refusal. All are walked
 * as often as the calls pay for, which for small data is at each call.
 */
final class JvmResidents {
    /** A call pays for walking so many objects, beyond as many as it has sent. */
    private static final int CREDIT_A_CALL = 256;

    private final Set<Graph> graphs = new LinkedHashSet<>();
    /** One of the graphs that had each member when they were last walked. */
    private final Map<Object, Graph> holders = new IdentityHashMap<>();

    private long credit;

    synchronized Residence keep(List<Object> roots) {
        Graph graph = new Graph(roots);
        graph.upload(List.of());
        graphs.add(graph);
        return graph;
    }

    synchronized void closeAll() {
        List.copyOf(graphs).forEach(Graph::close);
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
                credit += CREDIT_A_CALL + sent.size();
                if (credit >= holders.size()) {
                    credit = 0;
                    graphs.stream().filter(graph -> graph != this).forEach(Graph::recount);
                }
                for (Object object : sent) {
                    if (!members.contains(object) && holders.containsKey(object) && Reflected.isMutable(object)) {
                        holders.get(object).recount();
                        if (holders.containsKey(object)) {
                            throw keptTwice(object, null);
                        }
                    }
                }
                sent.forEach(this::hold);
                if (credit == 0) {
                    recount();
                }
            }
        }

        @Override
        public void lend(Consumer<? super Loan> work) {
            requireOpen();
            throw new DeviceException(
                    "The device jvm cannot lend its data: the JVM moves arrays, so they have no address");
        }

        @Override
        public void close() {
            synchronized (JvmResidents.this) {
                isClosed = true;
                graphs.remove(this);
                roots.clear();
                recount();
            }
        }

        private void requireKept(List<Object> named) {
            requireOpen();
            if (!members.containsAll(named)) {
                recount();
            }
            for (Object object : named) {
                if (!members.contains(object) && formerMembers.get(object) == null) {
                    throw notKept(object);
                }
            }
        }

        private void hold(Object object) {
            members.add(object);
            holders.putIfAbsent(object, this);
        }

        private void recount() {
            Set<Object> before = members;
            members = Reflected.newSet();
            Reflected.reachable(roots).forEach(this::hold);
            for (Object object : before) {
                if (!members.contains(object)) {
                    holders.remove(object, this);
                    if (!isClosed) {
                        formerMembers.putIfAbsent(object, true);
                    }
                }
            }
        }
    }
}
