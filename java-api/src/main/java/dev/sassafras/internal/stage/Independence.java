package dev.sassafras.internal.stage;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.footprint.Elements;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.jni.Role;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.types.FieldPlan;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.Refusals;
import java.util.Arrays;

/**
 * Proves that no row of a launch can see what another writes, so that its rows may run on copies of the data.
 *
 * <p>The compiler says which fields and arrays the kernel both reads and writes. Each object that has such must be an
 * array of which every row has a slice to itself, or be reached from just one row's item or slice. Under monitors even
 * writes that nobody reads count, since their order shows in the result.
 */
public final class Independence {
    private static final int UNREACHED = 0;
    private static final int SHARED = -1;

    private final HostGraph graph;
    private final Launch launch;
    private final Touches touches;
    private final boolean usesMonitors;
    private final boolean mayConflict;
    /** The entry of the array that holds an item for each index, or 0. */
    private final int items;

    /** For each entry, one more than the only row that reaches it. */
    private int[] owners;

    private int[] pending = new int[16];
    private int pendingCount;

    private Independence(StagedGraph staged, Launch launch) {
        this.graph = staged.graph;
        this.launch = launch;
        this.touches = new Touches(staged, launch);
        this.usesMonitors = graph.plan.kernel.compiled().usesMonitors();
        this.mayConflict = staged.mayConflict();
        this.items = argument(launch instanceof Loop.Jobs ? Role.JOBS : Role.ITEMS);
    }

    /** Returns why the launch cannot be split, or null if it can. */
    public static String findObstacle(StagedGraph staged, Launch launch) {
        return new Independence(staged, launch).findObstacle();
    }

    private String findObstacle() {
        String compilers = graph.plan.kernel.compiled().footprint().obstacle();
        if (!(launch instanceof Loop || launch instanceof Reduction.OfTerms)) {
            return "only forEach, map, run and reduce are split";
        } else if (compilers != null) {
            return compilers;
        } else if (graph.reach != null) {
            return "it uses resident data";
        }
        // The host joins the parts' objects, and must not have to change its own before that has succeeded.
        boolean allowsWrites =
                !(launch instanceof Reduction reduction) || reduction.type().isNumber();
        for (Root root : graph.plan.roots) {
            if (root instanceof Root.Static field
                    && field.use().written()
                    && (field.use().read() || usesMonitors || !allowsWrites)) {
                return "the kernel updates the static field "
                        + graph.plan.kernel.types().name(field.use().owner()) + "."
                        + field.use().name();
            }
        }
        int results = allowsWrites ? 0 : argument(Role.RESULTS);
        for (int entry = 1; entry < graph.size(); entry++) {
            if (!isWritten(entry) || entry == results || isCache(graph.object(entry))) {
                continue;
            } else if (!allowsWrites) {
                return "the host would join the parts, and the kernel writes to " + Refusals.path(graph, entry);
            } else if ((isUpdated(entry) || usesMonitors) && rowStep(entry) == 0 && isShared(entry)) {
                FieldPlan fields = graph.type(entry).fields;
                return "several indices may update "
                        + (graph.type(entry).isArray() ? "the same elements of " : "")
                        + Refusals.path(graph, entry)
                        + (fields.updated == null ? "" : "." + fields.updated.name());
            }
        }
        // Its changes must be stored in one step, and each part stores its own.
        return mayConflict ? "it synchronises on objects that other threads may change" : null;
    }

    private boolean isWritten(int entry) {
        TypePlan type = graph.type(entry);
        return type.isArray() ? graph.access(entry).written : type.fields.written.length > 0;
    }

    private boolean isUpdated(int entry) {
        TypePlan type = graph.type(entry);
        return type.isArray() ? graph.access(entry).read : type.fields.updated != null;
    }

    /** What a string or a number writes to itself, such as its hash, is the same whoever does it. */
    private static boolean isCache(Object object) {
        return Residence.isValue(object) && !(object instanceof Enum);
    }

    private long rowStep(int entry) {
        if (entry == items) {
            return 1;
        }
        return graph.type(entry).isArray()
                        && (touches.isTracked(entry) || !graph.windows(entry).isEmpty())
                ? touches.of(entry).rowStep()
                : 0;
    }

    private boolean isShared(int entry) {
        if (!graph.windows(entry).isEmpty()) {
            return true;
        } else if (owners == null) {
            findOwners();
        }
        return owners[entry] == SHARED;
    }

    private void findOwners() {
        owners = new int[graph.size()];
        for (int root : graph.rootEntries) {
            reach(root, SHARED);
        }
        while (pendingCount > 0) {
            int entry = pending[--pendingCount];
            int count = graph.edgeCount(entry);
            long step = count == 0 ? 0 : rowStep(entry);
            if (entry == items) {
                for (int i = 0; i < count; i++) {
                    reach(graph.edge(graph.firstEdge(entry), i), i + 1);
                }
            } else if (step != 0) {
                reachBySlices(entry, touches.of(entry), step);
            } else {
                for (int i = 0; i < count; i++) {
                    reach(graph.edge(graph.firstEdge(entry), i), owners[entry]);
                }
            }
        }
    }

    private void reachBySlices(int entry, Elements elements, long step) {
        Span touched = elements.touched(touches.space.rows());
        Span first = elements.ofFirstRow();
        for (long i = touched.first(); i < touched.end(); i++) {
            long row = (i - (step > 0 ? first.first() : first.end() - 1)) / step;
            reach(graph.edge(graph.firstEdge(entry), (int) i), (int) row + 1);
        }
    }

    private void reach(int entry, int owner) {
        if (entry != 0 && owners[entry] != owner && owners[entry] != SHARED) {
            owners[entry] = owners[entry] == UNREACHED ? owner : SHARED;
            if (graph.edgeCount(entry) > 0) {
                pending = pendingCount == pending.length ? Arrays.copyOf(pending, pendingCount * 2) : pending;
                pending[pendingCount++] = entry;
            }
        }
    }

    /** Returns 0 if the kernel does not take that argument. */
    private int argument(Role role) {
        for (int slot = 0; slot < graph.plan.roots.length; slot++) {
            if (graph.plan.roots[slot] instanceof Root.Argument argument && argument.role() == role) {
                return graph.rootEntries[slot];
            }
        }
        return 0;
    }
}
