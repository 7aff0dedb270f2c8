package dev.sassafras.internal.kept;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.stage.Placement;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.HostGraph;
import java.lang.reflect.Array;
import java.util.List;

/**
 * Lets a small staged graph, of which the kernel writes only kept objects, serve later launches whose graphs have the
 * same shape: the same classes, lengths and references, ending at the same kept objects. Between launches it holds no
 * other object of the host's.
 */
public final class Retrace {
    private static final int MAX_ENTRIES = 32;
    private static final int MAX_BYTES = 16 << 10;

    private final StagedGraph staged;
    private final HostGraph graph;
    private final int[] lengths;
    /** The address of a copy of what the device has. */
    private final long sent;
    /** The offsets of the kernel object, if the code only takes parameters from it. */
    private final long ignoredStart;

    private final long ignoredEnd;
    private boolean isCurrent;

    /** The graph must {@linkplain #suits suit}. */
    public Retrace(StagedGraph staged, List<Parameter> parameters) {
        this.staged = staged;
        this.graph = staged.graph;
        this.lengths = new int[graph.size()];
        for (int entry = 1; entry < lengths.length; entry++) {
            lengths[entry] = graph.type(entry).isArray() ? Array.getLength(graph.object(entry)) : 0;
        }
        this.sent = staged.memory.allocateStaging(staged.placement.typeTableOffset);
        int subject = unfetchedSubject(parameters);
        this.ignoredStart = subject == 0 ? 0 : staged.placement.offset(subject);
        this.ignoredEnd = subject == 0 ? 0 : ignoredStart + graph.type(subject).bytes;
    }

    public static boolean suits(StagedGraph staged) {
        HostGraph graph = staged.graph;
        Placement placement = staged.placement;
        if (graph.reach == null
                || graph.reach.rewirable.totalBytes() > 0
                || graph.size() > MAX_ENTRIES
                || !placement.largeArrays.isEmpty()
                || placement.totalBytes > MAX_BYTES
                || placement.writtenBytes > placement.launchBlockBytes) {
            return false;
        }
        for (Root root : graph.plan.roots) {
            if (root instanceof Root.Static field && field.use().written()) {
                return false;
            }
        }
        for (int entry = 1; entry < graph.size(); entry++) {
            if (graph.type(entry).kind == TypePlan.Kind.CLASS) {
                return false;
            }
        }
        return true;
    }

    /** Stages the objects that {@link #bind} has found. */
    public void restage() {
        staged.restage();
    }

    /** Returns whether the device must have what is staged, and takes it to have that from now on. */
    public boolean takeChanges() {
        long end = staged.placement.typeTableOffset;
        for (long at = Abi.LAUNCH_SLOTS; at < end; at += Long.BYTES) {
            isCurrent &= Raw.getLong(null, staged.staging + at) == Raw.getLong(null, sent + at)
                    || at >= ignoredStart && at < ignoredEnd;
        }
        if (isCurrent) {
            return false;
        }
        Raw.copyMemory(null, staged.staging, null, sent, end);
        isCurrent = true;
        return true;
    }

    /** Lets go of the objects that are not kept. */
    public void unbind() {
        for (int entry = 1; entry < graph.size(); entry++) {
            if (!graph.isKept(entry)) {
                graph.table().replace(entry, null);
            }
        }
    }

    /** Puts a launch's objects in the entries, and returns whether they fit. The heap's structure must be locked. */
    boolean bind(Object subject, KeptHeap heap) {
        Root[] roots = graph.plan.roots;
        for (int slot = 0; slot < roots.length; slot++) {
            if (!bind(graph.rootEntries[slot], rootObject(roots[slot], subject))) {
                return false;
            }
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
        return graph.reach.serves(graph);
    }

    private static Object rootObject(Root root, Object subject) {
        if (root instanceof Root.Argument) {
            return subject;
        } else if (root instanceof Root.Static field
                && field.isReference()
                && field.use().read()) {
            return field.reference();
        }
        return root instanceof Root.Text text ? text.interned() : null;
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

    /** Returns 0 if the code may come by the kernel object's address. */
    private int unfetchedSubject(List<Parameter> parameters) {
        CompiledKernel kernel = graph.plan.kernel.compiled();
        int subject = 0;
        for (int slot = 0; slot < graph.plan.roots.length; slot++) {
            subject = graph.plan.roots[slot] instanceof Root.Argument ? graph.rootEntries[slot] : subject;
        }
        int references = 0;
        for (int root : graph.rootEntries) {
            references += root == subject ? 1 : 0;
        }
        for (int entry = 1; entry < graph.size(); entry++) {
            for (int i = 0; i < graph.edgeCount(entry); i++) {
                references += graph.edge(graph.firstEdge(entry), i) == subject ? 1 : 0;
            }
        }
        for (Parameter parameter : parameters) {
            references += graph.rootEntries[parameter.slot()] == subject && parameter.fields().length == 0 ? 1 : 0;
        }
        return references > 1
                        || subject == 0
                        || graph.isKept(subject)
                        || kernel.footprint().fetchesSubject()
                ? 0
                : subject;
    }
}
