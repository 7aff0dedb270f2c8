package dev.sassafras.internal.walk;

import dev.sassafras.internal.Deputy;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.NativeMemory;
import dev.sassafras.internal.host.Sessions;
import dev.sassafras.internal.host.View;
import dev.sassafras.internal.resident.Claims;
import dev.sassafras.internal.resident.Extent;
import dev.sassafras.internal.resident.KeptGraph;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.resident.KeptObject;
import dev.sassafras.internal.resident.KeptType;
import dev.sassafras.internal.resident.KeptView;
import dev.sassafras.internal.resident.Spans;
import dev.sassafras.internal.resident.UploadWatch;
import dev.sassafras.internal.resident.Way;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.Cube;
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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The kept objects that a kernel can reach from those at which a {@link Walk} stopped, the <i>gates</i>. It follows the
 * device's references, not the host's, by the walk's rules. It serves every launch with the same gates until those
 * references change.
 */
public final class Reach {
    public final TransferPlan plan;
    /** The gates come first. */
    public final List<KeptObject> objects;

    public final List<Member> writtenFields = new ArrayList<>();
    public final List<KeptObject> written = new ArrayList<>();
    /** The objects whose references may be written. */
    public final Spans rewirable;

    public final Claims claims;
    public final UploadWatch watch;

    final Set<TypePlan> types = new LinkedHashSet<>();
    boolean isAliased;

    private final KeptHeap heap;
    private final int[] gateAccesses;
    private final Map<KeptType, Use> uses = new HashMap<>();
    /** Those of the objects that can change, and the sum of their versions. */
    public final KeptGraph[] homes;

    public final Set<KeptGraph> writtenHomes;
    private final long version;
    private final Map<KeptObject, Rectangle> rectangles = new ConcurrentHashMap<>();
    private final Map<KeptObject, Cube> cubes = new ConcurrentHashMap<>();
    private final Map<KeptObject, Integer> arrayIndices = new ConcurrentHashMap<>();
    private final Map<KeptObject, List<Window>> windows = new HashMap<>();

    /** Those to which the arenas of the memory that it uses are confined. */
    private final Set<Thread> owners = new HashSet<>();

    private final long visit;
    private final ArrayDeque<Integer> revisits = new ArrayDeque<>();
    private int[] accesses;
    private int scanned;
    private Spans writtenSpans;

    /** What the kernel does with the instances of one class. The set is null for an array. */
    private record Use(TypePlan type, int[] followedEdges, BitSet watched) {}

    /** One at a time, with the heap's structure locked. */
    Reach(HostGraph graph, KeptHeap heap) {
        this.plan = graph.plan;
        this.heap = heap;
        this.visit = heap.nextVisit();
        this.objects = new ArrayList<>();
        this.gateAccesses = new int[graph.gates.size()];
        this.accesses = new int[gateAccesses.length];
        for (int gate = 0; gate < gateAccesses.length; gate++) {
            gateAccesses[gate] = graph.gateAccess(gate);
            visit(graph.gates.get(gate), gateAccesses[gate]);
        }
        while (scanned < objects.size() || !revisits.isEmpty()) {
            scan(scanned < objects.size() ? scanned++ : revisits.remove(), graph);
        }
        Survey survey = new Survey();
        this.rewirable = Spans.staged(survey.rewirable);
        this.homes = survey.homes.toArray(new KeptGraph[0]);
        this.writtenHomes = survey.writtenHomes;
        this.version = currentVersion();
        this.claims = heap.claims(
                survey.homes, survey.writtenHomes, plan.kernel.compiled().usesMonitors());
        this.watch = new UploadWatch(survey.watched, homes);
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
        return currentVersion() == version;
    }

    /** Returns null if no kept object lies there. */
    public Object hostObjectAt(long address) {
        KeptObject object = heap.chunks.at(address);
        return object == null ? null : object.host;
    }

    /** Whether it can never serve again. */
    public boolean isObsolete() {
        return currentVersion() != version || gates().stream().anyMatch(gate -> gate.isDropped);
    }

    /** Refuses a launch if it finds a forgotten upload, and else notes what the launch may do. It began at {@code start}. */
    public void admit(HostGraph graph, Extent[] extents, long start) {
        if (!owners.isEmpty() && !owners.equals(Set.of(Deputy.launchingThread()))) {
            throw Sessions.exception(Sessions.CONFINED_ELSEWHERE);
        }
        UploadWatch.Change change = watch.findChange(extents, start);
        if (change != null) {
            throw Residence.forgottenUpload(path(change.object(), graph) + change.step());
        }
        watch.noteUse(extents);
    }

    /** The number of the ways in which the kernel comes by an array's elements, or -1 if it cannot reach the array. */
    public int accessTo(KeptObject array) {
        int index = arrayIndices.computeIfAbsent(array, objects::indexOf);
        return index < 0 ? -1 : accesses[index];
    }

    /** Those of kept views. */
    List<Window> windowsOnto(KeptObject memory) {
        return windows.getOrDefault(memory, List.of());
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

    public Cube cube(KeptObject planes) {
        KeptObject[] edges = planes.edges;
        int count = planes.host instanceof Object[] ? edges.length : 0;
        return cubes.computeIfAbsent(
                planes,
                unknown -> Cube.of(count, number -> edges[number] == null ? Rectangle.NONE : rectangle(edges[number])));
    }

    private List<KeptObject> gates() {
        return objects.subList(0, gateAccesses.length);
    }

    private long currentVersion() {
        long sum = 0;
        for (KeptGraph home : homes) {
            sum += home.version();
        }
        return sum;
    }

    private void scan(int index, HostGraph graph) {
        KeptObject object = objects.get(index);
        Use use = uses.get(object.type);
        if (use == null) {
            use = describe(object, graph);
            uses.put(object.type, use);
        }
        if (index >= gateAccesses.length && use.type.isUnexpected && !(object.host instanceof NativeMemory)) {
            throw Refusals.unknownType(plan.kernel, object.host.getClass(), "at " + path(object, graph));
        }
        ArrayAccesses.Access access = plan.accesses.get(accesses[index]);
        if (object instanceof KeptView view) {
            int ofMemory = memoryAccess(index);
            visit(ofMemory == ArrayAccesses.NONE ? null : view.memory(), ofMemory);
        } else if (access.read) {
            int elements = plan.accesses.elements(access);
            for (KeptObject element : object.edges) {
                visit(element, elements);
            }
        }
        for (int i = 0; i < use.followedEdges.length; i++) {
            visit(object.edges[use.followedEdges[i]], use.type.fields.followedAccess[i]);
        }
        if (object.host instanceof Class<?> subject) {
            types.add(plan.of(subject));
            if (ClassFacts.hasArrayType(subject)) {
                types.add(plan.of(subject.arrayType()));
            }
        }
    }

    private int memoryAccess(int view) {
        return plan.accesses.union(accesses[view], uses.get(objects.get(view).type).type.fields.memoryAccess);
    }

    private void visit(KeptObject object, int access) {
        if (object == null) {
            return;
        }
        if (object.visit != visit) {
            object.visit = visit;
            object.note = objects.size();
            accesses = object.note < accesses.length ? accesses : Arrays.copyOf(accesses, accesses.length * 2);
            objects.add(object);
        }
        if (access != ArrayAccesses.NONE && (object.type.isArray || object instanceof KeptView)) {
            int before = accesses[object.note];
            accesses[object.note] = plan.accesses.union(before, access);
            if (accesses[object.note] != before && object.note < scanned) {
                revisits.add(object.note);
            }
        }
    }

    /** Refuses the first object of a class, if the kernel uses a field that is not kept. */
    private Use describe(KeptObject object, HostGraph graph) {
        TypePlan type = plan.of(HostArrays.classOf(object.host));
        FieldPlan fields = type.fields;
        if (fields.managedField != null) {
            throw Refusals.managedField(plan.kernel, object.host, type, path(object, graph));
        }
        List<Member> used = Stream.of(fields.followed, fields.primitives, fields.written)
                .flatMap(Arrays::stream)
                .toList();
        for (Member field : used) {
            if (object.type.indexOf(field) < 0) {
                throw Refusals.absentField(plan.kernel, object.host, field, path(object, graph));
            }
        }
        types.add(type);
        writtenFields.addAll(Arrays.asList(fields.written));
        int[] followedEdges =
                Arrays.stream(fields.followed).mapToInt(object.type::indexOf).toArray();
        return new Use(type, followedEdges, type.isArray() ? null : object.type.watchedAmong(used));
    }

    private String path(KeptObject object, HostGraph graph) {
        Way way = Way.to(object, graph.gates, null);
        return way.from(Refusals.path(graph, graph.gateEntry(graph.gates.indexOf(way.start()))));
    }

    /** Sorts the objects by what is done to them, once every array's access is known. */
    private final class Survey {
        final Set<KeptGraph> homes = new HashSet<>();
        final Set<KeptGraph> writtenHomes = new HashSet<>();
        final List<KeptObject> rewirable = new ArrayList<>();
        final List<UploadWatch.Watched> watched = new ArrayList<>();

        Survey() {
            for (int index = 0; index < objects.size(); index++) {
                ArrayAccesses.Access access = plan.accesses.get(accesses[index]);
                isAliased |= access.isAliased();
                if (objects.get(index) instanceof KeptView view) {
                    addWindow(view, memoryAccess(index));
                    add(view, plan.accesses.get(ArrayAccesses.NONE));
                } else if (!objects.get(index).isFrozen) {
                    add(objects.get(index), access);
                }
            }
            windows.forEach((memory, all) -> isAliased |= plan.accesses.get(accesses[memory.note]).written
                    && Window.areShifted(
                            all,
                            memory.host instanceof NativeMemory ? all.get(0).offset() : 0));
            // What is unlinked comes down, and any one holder has all that may be.
            rewirable.stream().map(KeptObject::holder).distinct().forEach(graph -> writtenHomes.addAll(graph.homes()));
            homes.addAll(writtenHomes);
        }

        private void addWindow(KeptView kept, int access) {
            View view = kept.view;
            if (access != ArrayAccesses.NONE && kept.memory() != null) {
                Window window = new Window(kept.offset(), view.bytes(), view.isSegment(), access);
                windows.computeIfAbsent(kept.memory(), first -> new ArrayList<>())
                        .add(window);
                Optional.ofNullable(Sessions.ownerOf(view.session())).ifPresent(owners::add);
            }
        }

        private void add(KeptObject object, ArrayAccesses.Access access) {
            Use use = uses.get(object.type);
            boolean isWritten = access.written || use.type.fields.written.length > 0;
            (isWritten ? writtenHomes : homes).add(object.home);
            if (isWritten) {
                written.add(object);
            }
            if (use.type.fields.writesReferences || isWritten && object.host instanceof Object[]) {
                rewirable.add(object);
            }
            if (isWritten || (use.watched == null ? access.read : !use.watched.isEmpty())) {
                watched.add(new UploadWatch.Watched(object, use.watched, isWritten));
            }
        }
    }
}
