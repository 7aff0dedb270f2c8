package dev.sassafras.internal.walk;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.resident.Claims;
import dev.sassafras.internal.resident.Extent;
import dev.sassafras.internal.resident.KeptGraph;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.resident.KeptObject;
import dev.sassafras.internal.resident.KeptType;
import dev.sassafras.internal.resident.Spans;
import dev.sassafras.internal.resident.UploadWatch;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.FieldPlan;
import dev.sassafras.internal.types.Rectangle;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypePlan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The kept objects that a kernel can reach from those at which a {@link Walk} stopped, the <i>gates</i>. It follows the
 * device's references, not the host's, by the walk's rules. It serves every launch with the same gates until those
 * references change.
 */
public final class Reach {
    private static final int FIRST_CAPACITY = 16;

    public final TransferPlan plan;
    /** The gates come first. */
    public final List<KeptObject> objects;

    final Set<TypePlan> types = new LinkedHashSet<>();
    public final List<Member> writtenFields = new ArrayList<>();
    public final List<KeptObject> written = new ArrayList<>();
    /** The objects whose references may be written. */
    public final Spans rewirable;

    public final Claims claims;
    boolean isAliased;

    private final KeptHeap heap;
    private final int[] gateAccesses;
    private final Map<KeptType, Use> uses = new HashMap<>();
    /** Of the homes of the objects that can change. A repeated launch indexes it, and so makes no iterator. */
    private final List<Version> versions = new ArrayList<>();

    private final Map<KeptObject, Rectangle> rectangles = new ConcurrentHashMap<>();
    private final Map<KeptObject, Integer> arrayIndices = new ConcurrentHashMap<>();
    private final long visit;
    private final ArrayDeque<Integer> revisits = new ArrayDeque<>();
    private int[] accesses;
    private int[] parents;
    private int scanned;
    private volatile UploadWatch watch;
    private Spans writtenSpans;

    private record Version(KeptGraph graph, long number) {}

    /** What the kernel does with the instances of one class. The absent field is one that it uses and that is not kept, or null. */
    private record Use(
            TypePlan type, int[] followedEdges, BitSet watched, boolean writesReferences, Member absentField) {}

    /** One at a time, with the heap's structure locked. */
    Reach(HostGraph graph, KeptHeap heap) {
        this.plan = graph.plan;
        this.heap = heap;
        this.visit = heap.nextVisit();
        this.objects = new ArrayList<>(graph.gates);
        this.gateAccesses = new int[objects.size()];
        Arrays.setAll(gateAccesses, graph::gateAccess);
        this.accesses = Arrays.copyOf(gateAccesses, gateAccesses.length + FIRST_CAPACITY);
        this.parents = new int[accesses.length];
        for (int gate = 0; gate < objects.size(); gate++) {
            objects.get(gate).visit = visit;
            objects.get(gate).note = gate;
        }
        while (scanned < objects.size() || !revisits.isEmpty()) {
            scan(scanned < objects.size() ? scanned++ : revisits.remove(), graph);
        }
        List<KeptObject> withWrittenReferences = new ArrayList<>();
        this.claims = survey(withWrittenReferences);
        this.rewirable = Spans.staged(withWrittenReferences);
    }

    public boolean serves(HostGraph graph) {
        if (graph.plan != plan || graph.gates.size() != gateAccesses.length) {
            return false;
        }
        for (int gate = 0; gate < gateAccesses.length; gate++) {
            if (graph.gates.get(gate) != objects.get(gate) || graph.gateAccess(gate) != gateAccesses[gate]) {
                return false;
            }
        }
        return isCurrent();
    }

    /** Returns null if no kept object lies there. */
    public Object hostObjectAt(long address) {
        KeptObject object = heap.chunks.at(address);
        return object == null ? null : object.host;
    }

    /** Whether it can never serve again. */
    public boolean isObsolete() {
        return !isCurrent()
                || objects.subList(0, gateAccesses.length).stream().anyMatch(gate -> gate.isDropped);
    }

    /** Refuses a launch if it finds a forgotten upload, and else notes what the launch may do. It began at {@code start}. */
    public void admit(HostGraph graph, Extent[] extents, long start) {
        UploadWatch.Change change = watch().findChange(extents, start);
        if (change != null) {
            throw Residence.forgottenUpload(path(objects.indexOf(change.object()), graph) + change.step());
        }
        watch.noteUse(extents);
    }

    /** The claims must be held. Two readers may each make one, and either will do. */
    public UploadWatch watch() {
        if (watch == null) {
            List<UploadWatch.Watched> watched = new ArrayList<>();
            for (int index = 0; index < objects.size(); index++) {
                KeptObject object = objects.get(index);
                Use use = useOf(object);
                ArrayAccesses.Access access = plan.accesses.get(accesses[index]);
                boolean isWritten = access.written || use.type().fields.written.length > 0;
                if (!object.isFrozen
                        && (isWritten || access.read || !use.watched().isEmpty())) {
                    watched.add(
                            new UploadWatch.Watched(object, use.type().isArray() ? null : use.watched(), isWritten));
                }
            }
            watch = new UploadWatch(
                    watched, versions.stream().map(Version::graph).toList());
        }
        return watch;
    }

    /** The number of the ways in which the kernel comes by an array's elements, or -1 if it cannot reach the array. */
    public int accessTo(KeptObject array) {
        int index = arrayIndices.computeIfAbsent(array, objects::indexOf);
        return index < 0 ? -1 : accesses[index];
    }

    /** The claims must be held. */
    public Spans writtenSpans() {
        if (writtenSpans == null) {
            writtenSpans = Spans.whole(written);
        }
        return writtenSpans;
    }

    /** The claims must be held. */
    public Rectangle rectangle(KeptObject matrix) {
        Rectangle known = rectangles.get(matrix);
        if (known == null) {
            KeptObject[] rows = matrix.edges;
            known = Rectangle.of(
                    plan,
                    matrix.host instanceof Object[] ? rows.length : 0,
                    number -> rows[number] == null ? null : rows[number].host,
                    number -> rows[number].address());
            rectangles.put(matrix, known);
        }
        return known;
    }

    private boolean isCurrent() {
        for (int i = 0; i < versions.size(); i++) {
            if (versions.get(i).graph().version() != versions.get(i).number()) {
                return false;
            }
        }
        return true;
    }

    private void scan(int index, HostGraph graph) {
        KeptObject object = objects.get(index);
        Use use = useOf(object);
        TypePlan type = use.type();
        if (index >= gateAccesses.length && type.isUnexpected) {
            throw Refusals.unknownType(plan.kernel, object.host.getClass(), "at " + path(index, graph));
        } else if (type.fields.managedField != null) {
            throw Refusals.managedField(plan.kernel, object.host, type, path(index, graph));
        } else if (use.absentField() != null) {
            throw Refusals.absentField(plan.kernel, object.host, use.absentField(), path(index, graph));
        }
        ArrayAccesses.Access access = plan.accesses.get(accesses[index]);
        if (access.read) {
            int elements = plan.accesses.elements(access);
            for (KeptObject element : object.edges) {
                visit(element, elements, index);
            }
        }
        for (int i = 0; i < use.followedEdges().length; i++) {
            visit(object.edges[use.followedEdges()[i]], type.fields.followedAccess[i], index);
        }
        if (object.host instanceof Class<?> subject) {
            types.add(plan.of(subject));
            if (ClassFacts.hasArrayType(subject)) {
                types.add(plan.of(subject.arrayType()));
            }
        }
    }

    private void visit(KeptObject object, int access, int parent) {
        if (object == null) {
            return;
        }
        if (object.visit != visit) {
            object.visit = visit;
            object.note = objects.size();
            if (object.note == accesses.length) {
                accesses = Arrays.copyOf(accesses, accesses.length * 2);
                parents = Arrays.copyOf(parents, accesses.length);
            }
            parents[object.note] = parent;
            objects.add(object);
        }
        if (access != ArrayAccesses.NONE && object.host.getClass().isArray()) {
            int before = accesses[object.note];
            accesses[object.note] = plan.accesses.union(before, access);
            if (accesses[object.note] != before && object.note < scanned) {
                revisits.add(object.note);
            }
        }
    }

    private Use useOf(KeptObject object) {
        Use use = uses.get(object.type);
        if (use == null) {
            use = describe(object.host.getClass());
            uses.put(object.type, use);
        }
        return use;
    }

    private Use describe(Class<?> hostClass) {
        TypePlan type = plan.of(hostClass);
        KeptType kept = KeptType.of(hostClass);
        FieldPlan fields = type.fields;
        types.add(type);
        writtenFields.addAll(Arrays.asList(fields.written));
        List<Member> used = Stream.of(fields.followed, fields.primitives, fields.written)
                .flatMap(Arrays::stream)
                .toList();
        return new Use(
                type,
                Arrays.stream(fields.followed).mapToInt(kept::indexOf).toArray(),
                kept.watchedAmong(used),
                fields.writesReferences,
                used.stream()
                        .filter(field -> kept.indexOf(field) < 0)
                        .findFirst()
                        .orElse(null));
    }

    /** Sorts the objects by what is done to them, now that every array's access is known. */
    private Claims survey(List<KeptObject> withWrittenReferences) {
        Set<KeptGraph> writtenGraphs = new HashSet<>();
        Set<KeptGraph> homes = new HashSet<>();
        Set<KeptGraph> rewiredGraphs = new HashSet<>();
        for (int index = 0; index < objects.size(); index++) {
            KeptObject object = objects.get(index);
            ArrayAccesses.Access access = plan.accesses.get(accesses[index]);
            isAliased |= access.isAliased();
            if (object.isFrozen) {
                continue;
            }
            Use use = useOf(object);
            homes.add(object.home);
            if (access.written || use.type().fields.written.length > 0) {
                written.add(object);
                writtenGraphs.add(object.home);
                if (use.writesReferences() || object.host instanceof Object[]) {
                    withWrittenReferences.add(object);
rewiredGraphs.add(object.holder());
                }
            }
        }
        // What is unlinked comes down, and any one holder has all that may be.
        rewiredGraphs.forEach(graph -> writtenGraphs.addAll(graph.homes()));
        homes.addAll(writtenGraphs);
        homes.forEach(home -> versions.add(new Version(home, home.version())));
        return heap.claims(homes, writtenGraphs, plan.kernel.compiled().usesMonitors());
    }

    private String path(int index, HostGraph graph) {
        ArrayDeque<String> steps = new ArrayDeque<>();
        int current = index;
        for (; current >= gateAccesses.length; current = parents[current]) {
            KeptObject parent = objects.get(parents[current]);
            steps.addFirst(parent.step(Arrays.asList(parent.edges).indexOf(objects.get(current))));
        }
        return Residence.path(Refusals.path(graph, graph.gateEntry(current)), steps);
    }
}
