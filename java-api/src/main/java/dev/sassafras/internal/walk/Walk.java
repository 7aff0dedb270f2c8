package dev.sassafras.internal.walk;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.Initialization;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.host.NativeMemory;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.launch.Arguments;
import dev.sassafras.internal.resident.KeptObject;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.FieldPlan;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypePlan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Finds the host objects that a kernel can reach, breadth first, following only what it reads. It refuses an object
 * that cannot travel, and changes none but for giving each an identity hash. It stops at a kept object,
 * whose fields on the host say nothing about the device's: a {@link Reach} goes on from there.
 */
public final class Walk {
    private static final int INTERRUPT_CHECK_MASK = (1 << 16) - 1;

    private final TransferPlan plan;
    private final HostGraph graph;
    private final Arguments arguments;
    /** Null if nothing is kept. */
    private final KeptData kept;
    /** Entries below this one have had their references followed. */
    private int scanned = 1;
    /** The scout has covered the entries below this one. */
    private int scouted;
    /** Arrays that were reached in a new way after they were scanned. */
    private final ArrayDeque<Integer> revisits = new ArrayDeque<>();

    private Sweep sweep;
    private Scout scout;
    private Class<?> lastClass;
    private TypePlan lastType;

    /** The classes that an object of this launch may have, for the class table; null if the kernel has none. */
    private List<TypePlan> present;

    private final BitSet isPresent = new BitSet();
    /** Array types that are known only as the array type of a {@code Class} object. */
    private final List<TypePlan> derived = new ArrayList<>();

    private boolean derivesArrayTypes = true;

    private Walk(TransferPlan plan, HostGraph graph, Arguments arguments, KeptData kept) {
        this.kept = kept;
        this.plan = plan;
        this.graph = graph;
        this.arguments = arguments;
    }

    /** Returns the graph, which the caller closes. */
    public static HostGraph from(Arguments arguments, TransferPlan plan) {
        return from(arguments, plan, null);
    }

    /** The structure of the kept objects must be locked. */
    public static HostGraph from(Arguments arguments, TransferPlan plan, KeptData kept) {
        HostGraph graph = retraced(arguments, plan, kept);
        if (graph != null) {
            Mechanism.RETRACED.fire();
            return graph;
        }
        graph = new HostGraph(plan);
        try {
            new Walk(plan, graph, arguments, kept).run();
            graph.endWalk();
            return graph;
        } catch (RuntimeException | Error e) {
            graph.free();
            throw e;
        }
    }

    /** The object that a slot refers to, if the host has one. */
    static Object objectOf(Root root, Arguments arguments) {
        if (root instanceof Root.Argument argument) {
            return arguments.argument(argument.role());
        } else if (root instanceof Root.Static field) {
            return field.isReference() && field.use().read() ? field.reference() : null;
        } else if (root instanceof Root.ClassObject named) {
            return named.plan() == null ? null : named.plan().type();
        }
        return root instanceof Root.Text text ? text.interned() : null;
    }

    /** Returns null unless the kernel's last graph serves again. */
    private static HostGraph retraced(Arguments arguments, TransferPlan plan, KeptData kept) {
        HostGraph last = (HostGraph) plan.scratch.unshelve(plan);
        boolean fits = false;
        try {
            fits = last != null && last.retrace.bind(arguments, kept == null ? null : kept.heap);
            return fits ? last : null;
        } finally {
            if (last != null && !fits) {
                last.free();
            }
        }
    }

    private void run() {
        int classTable = -1;
        for (int slot = 0; slot < plan.roots.length; slot++) {
            if (plan.roots[slot] instanceof Root.ClassTable) {
                classTable = slot;
                present = new ArrayList<>();
            } else if (plan.roots[slot] instanceof Root.Initialized flag) {
                graph.usableClasses.set(slot, isUsable(flag.type().get()));
            }
        }
        for (int slot = 0; slot < plan.roots.length; slot++) {
            graph.rootEntries[slot] = visitRoot(plan.roots[slot], ~slot);
        }
        drain();
        if (present != null) {
            graph.rootEntries[classTable] = visit(classTable(~classTable), ArrayAccesses.READ_ONLY, ~classTable);
            drain();
        }
        graph.views.visitMemory(this, kept == null ? null : kept.heap);
        findReach();
    }

    private boolean isUsable(Class<?> type) {
        graph.awaitsInitializers |= type != null && Raw.shouldBeInitialized(type);
        return type != null && Initialization.isUsable(type);
    }

    private void findReach() {
        if (!graph.gates.isEmpty()) {
            graph.reach = kept.reachFrom(graph);
            for (TypePlan type : graph.reach.types) {
                graph.mayLackCode |= type.mayLackCode;
            }
            if (present != null) {
                graph.reach.types.forEach(this::notePresent);
            }
        }
    }

    private int visitRoot(Root root, int parent) {
        Object object = objectOf(root, arguments);
        if (object instanceof Placed placed) {
            return visitPlaced(placed, parent);
        } else if (root instanceof Root.TypeId made && made.plan() != null) {
            notePresent(made.plan());
        }
        int access = root instanceof Root.Argument argument
                ? argument.access()
                : root instanceof Root.Static field ? field.access() : ArrayAccesses.NONE;
        return visit(object, access, parent);
    }

    private int visitPlaced(Placed placed, int parent) {
        graph.placed[~parent] = placed;
        for (TypePlan type : placed.types()) {
            notePresent(type);
        }
        placed.forEachShared((object, access) -> graph.sharedEntries.add(visit(object, access, parent)));
        return 0;
    }

    int visit(Object object, int access, int parent) {
        if (object == null) {
            return 0;
        }
        int fresh = graph.size();
        int entry = graph.table().intern(object);
        if (entry == fresh) {
            graph.addRows(1);
            graph.describe(entry, meet(HostArrays.classOf(object)), parent);
            admit(entry);
        }
        if (access != ArrayAccesses.NONE && graph.type(entry).hasElements()) {
            widen(entry, access);
        }
        return entry;
    }

    /** Notes that an object of this launch has the class. */
    TypePlan meet(Class<?> type) {
        if (type != lastClass) {
            lastType = plan.of(type);
            lastClass = type;
            graph.mayLackCode |= lastType.mayLackCode;
            graph.hasClasses |= type == Class.class;
            notePresent(lastType);
        }
        return lastType;
    }

    boolean mayBeKept(Class<?> type) {
        return kept != null && kept.heap.keepsInstancesOf(type);
    }

    void scannedUpTo(int end) {
        scanned = end;
    }

    /** Makes a new entry a gate, or refuses it, if that is called for. */
    void admit(int entry) {
        Object object = graph.object(entry);
        TypePlan type = graph.type(entry);
        KeptObject gate = mayBeKept(object.getClass()) ? kept.heap.find(object) : null;
        if (gate != null) {
            graph.addGate(entry, gate);
        } else if (type.isView()) {
            graph.views.add(entry);
        }
        // The arrays that the bridge itself supplies never receive a call.
        if (type.isUnexpected && !graph.isContainer(entry) && !(object instanceof NativeMemory)) {
            throw Refusals.unknownType(graph, entry);
        }
        if (type.fields.managedField != null) {
            throw Refusals.managedField(plan.kernel, object, type, Refusals.path(graph, entry));
        }
    }

    void widen(int entry, int access) {
        int before = graph.accessNumber(entry);
        int after = plan.accesses.union(before, access);
        if (after != before) {
            graph.setAccess(entry, after);
            if (entry < scanned && graph.type(entry).kind == TypePlan.Kind.REFERENCE_ARRAY) {
                revisits.add(entry);
            }
        }
    }

    private void drain() {
        while (scanned < graph.size() || !revisits.isEmpty()) {
            if (isWide()) {
                sweep = sweep != null ? sweep : new Sweep(this, graph);
                sweep.from(scanned);
                continue;
            }
            if (scanned >= scouted && graph.table().outgrewCache()) {
                scout = scout != null ? scout : new Scout(graph);
                scouted = scanned + scout.aheadOf(scanned);
            }
            scan(scanned < graph.size() ? scanned++ : revisits.remove());
        }
    }

    private boolean isWide() {
        return scanned < graph.size()
                && graph.type(scanned).kind != TypePlan.Kind.CLASS
                && Math.max(graph.size() - scanned, graph.edgeCount(scanned)) >= Sweep.leastWidth(graph);
    }

    private void scan(int entry) {
        if ((entry & INTERRUPT_CHECK_MASK) == 0) {
            Deadline.checkInterrupt();
        }
        if (graph.isKept(entry)) {
            return;
        }
        TypePlan type = graph.type(entry);
        if (type.kind == TypePlan.Kind.INSTANCE) {
            scanInstance(entry, type.fields);
        } else if (type.kind == TypePlan.Kind.REFERENCE_ARRAY) {
            scanArray(entry);
        } else if (type.kind == TypePlan.Kind.CLASS) {
            scanClass(entry, type.fields);
        }
    }

    private void scanInstance(int entry, FieldPlan fields) {
        Object object = graph.object(entry);
        Member[] followed = fields.followed;
        graph.beginEdges(entry);
        for (int i = 0; i < followed.length; i++) {
            graph.addEdge(visit(Raw.getReference(object, followed[i].hostOffset()), fields.followedAccess[i], entry));
        }
    }

    private void scanArray(int entry) {
        ArrayAccesses.Access access = graph.access(entry);
        if (!access.read) {
            return;
        }
        Object[] array = (Object[]) graph.object(entry);
        int elements = plan.accesses.elements(access);
        long firstEdge = graph.firstEdge(entry);
        if (firstEdge == HostGraph.NO_EDGES) {
            graph.beginEdges(entry);
            for (int i = 0; i < array.length; i++) {
                graph.addEdge(visit(array[i], elements, entry));
            }
        } else if (elements != ArrayAccesses.NONE) {
            for (int i = 0; i < array.length; i++) {
                int element = graph.edge(firstEdge, i);
                if (element != 0 && graph.type(element).hasElements()) {
                    widen(element, elements);
                }
            }
        }
    }

    private void scanClass(int entry, FieldPlan fields) {
        Class<?> subject = (Class<?>) graph.object(entry);
        TypePlan type = plan.of(subject);
        notePresent(type);
        graph.beginEdges(entry);
        for (int i = 0; i < fields.followed.length; i++) {
            String name = fields.followed[i].name();
            // Asking for its constants would initialise an enum.
            boolean isWithheld = name.equals("enumConstants")
                    && subject.isEnum()
                    && !graph.usableEnums.computeIfAbsent(subject, this::isUsable);
            graph.addEdge(
                    visit(isWithheld ? null : ClassFacts.reference(subject, name), fields.followedAccess[i], entry));
        }
        for (Member field : fields.primitives) {
            graph.addEdge(
                    switch (field.name()) {
                        case "id" -> type.id;
                        case "arrayId" -> arrayId(subject);
                        default -> ClassFacts.primitive(subject, field.name());
                    });
        }
    }

    private int arrayId(Class<?> element) {
        if (!derivesArrayTypes || !ClassFacts.hasArrayType(element)) {
            return 0;
        }
        TypePlan array = plan.of(element.arrayType());
        derived.add(array);
        return array.id;
    }

    private void notePresent(TypePlan type) {
        if (present != null && !isPresent.get(type.classIndex)) {
            isPresent.set(type.classIndex);
            present.add(type);
            if (type.isArray()) {
                notePresent(plan.of(type.type().getComponentType()));
            }
        }
    }

    /** Derived array types come last and get no array type of their own, or there would be no end to them. */
    private Class<?>[] classTable(int parent) {
        notePresent(plan.of(Object.class));
        notePresent(plan.of(Class[].class));
        int visited = visitPresent(0, parent);
        derivesArrayTypes = false;
        for (TypePlan type : derived) {
            notePresent(type);
        }
        visitPresent(visited, parent);
        Class<?>[] table = new Class<?>[isPresent.length()];
        for (TypePlan type : present) {
            table[type.classIndex] = type.type();
        }
        return table;
    }

    private int visitPresent(int first, int parent) {
        int next = first;
        while (next < present.size()) {
            for (; next < present.size(); next++) {
                visit(present.get(next).type(), ArrayAccesses.NONE, parent);
                drain();
            }
            findReach();
        }
        return next;
    }
}
