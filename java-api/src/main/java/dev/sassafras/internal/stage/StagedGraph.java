package dev.sassafras.internal.stage;

import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.host.View;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.FieldUse;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.jni.Parameter.RowFact;
import dev.sassafras.internal.jni.Variant;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.resident.KeptObject;
import dev.sassafras.internal.types.Cube;
import dev.sassafras.internal.types.FieldPlan;
import dev.sassafras.internal.types.Rectangle;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.Sharing;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.Placed;
import dev.sassafras.internal.walk.Views;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntUnaryOperator;

/**
 * A graph in a device's layout, in staging memory. That copy serves every attempt at the launch, and is what the
 * outcome is compared with.
 */
public final class StagedGraph {
    public final HostGraph graph;
    public final Placement placement;
    public final LaunchMemory memory;
    /** The address of the block on the device. It begins with the launch block. */
    public final long device;
    /** That of its copy, in which a launch sets what differs between attempts. The large arrays' headers follow. */
    public final long staging;
    /** Whether the block lies in the host's memory, where the kernel uses it across the bus. */
    public final boolean isInPlace;

    private final Map<Integer, Rectangle> rectangles = new HashMap<>();
    private final Map<Integer, Cube> cubes = new HashMap<>();

    public StagedGraph(HostGraph graph, LaunchMemory memory, boolean isInPlace) {
        this.isInPlace = isInPlace;
        this.graph = graph;
        this.memory = memory;
        this.placement = graph.placement instanceof Placement known ? known : new Placement(graph);
        graph.placement = placement;
        this.device = isInPlace ? memory.allocateStaging(placement.totalBytes) : memory.allocate(placement.totalBytes);
        this.staging = memory.allocateStaging(largeHeaderOffset(placement.largeArrays.size()));
        stage();
    }

    /** Copies the graph's objects, which may be others of the same shape than the last time. */
    public void stage() {
        stageLaunchBlock();
        Slices.over(graph.size(), Slices.OBJECT_BITS, this::stageSlice);
        for (int i = 0; i < placement.largeArrays.size(); i++) {
            stageArrayHeader(placement.largeArrays.get(i).entry(), staging + largeHeaderOffset(i));
        }
    }

    /** Whether the variant's requirements are met. */
    public boolean suits(Variant variant) {
        LinkedKernel kernel = graph.plan.kernel;
        for (Parameter parameter : variant.parameters()) {
            if ((parameter.rows() == RowFact.STRIDE || parameter.rows() == RowFact.CUBE_STRIDE)
                            && evaluate(parameter) == 0
                    || variant.nativeOrder() && kernel.isByteOrder(parameter) && evaluate(parameter) != 0
                    || variant.separateArrays()
                            && !parameter.length()
                            && kernel.isMemory(parameter)
                            && evaluate(parameter) % Abi.OBJECT_ALIGNMENT != 0) {
                return false;
            }
        }
        return !variant.separateArrays() || graph.hasSeparateArrays();
    }

    /** Whether an attempt may end with the whole launch having to start again, from the walk on. */
    public boolean mayStartAgain() {
        return graph.awaitsInitializers || graph.mayLackCode || mayConflict();
    }

    /** Whether the launch's result may depend on objects that other threads are free to change meanwhile. */
    public boolean mayConflict() {
        return shares(Sharing.UPDATED)
                || shares(Sharing.GUARDED) && graph.plan.kernel.compiled().usesMonitors();
    }

    /** Whether the kernel writes none of these objects, not even their locks, and no static field. */
    public boolean isOnlyRead() {
        boolean writes = placement.writtenBytes > placement.launchBlockBytes;
        for (Placement.LargeArray array : placement.largeArrays) {
            writes |= array.written();
        }
        for (Placed placed : graph.placed) {
            writes |= placed != null;
        }
        for (Root root : graph.plan.roots) {
            writes |= root instanceof Root.Static field && field.use().written();
        }
        return !writes && !mayConflict() && !graph.plan.kernel.compiled().usesMonitors();
    }

    /** Whether the kernel may store a reference in a static field, or in an object that was walked or is kept. */
    public boolean takesReferences() {
        boolean stores = graph.reach != null && graph.reach.rewirable.totalBytes() > 0;
        for (int slice = 0; slice < Slices.covering(graph.size()); slice++) {
            stores |= placement.mayRewire(slice);
        }
        for (Root root : graph.plan.roots) {
            stores |= root instanceof Root.Static field
                    && field.isReference()
                    && field.use().written();
        }
        return stores;
    }

    /** Whether it adds to, or otherwise accumulates in, a counter of the host's. */
    public boolean accumulates() {
        return placement.sharings >= Sharing.ADDED.bit();
    }

    private boolean shares(Sharing way) {
        return (placement.sharings & way.bit()) != 0;
    }

    /** Queues all but the elements of the {@link LargeArrays}, and returns the number of bytes. */
    public long upload() {
        DeviceStream stream = memory.stream();
        Raw.putLong(null, staging + Abi.LAUNCH_SEED, ThreadLocalRandom.current().nextLong());
        // Even what is only read has headers, whose locks an abandoned attempt may have left held.
        if (isInPlace) {
            Raw.copyMemory(null, staging, null, device, placement.stagedBytes);
        } else {
            stream.upload(device, staging, placement.stagedBytes);
        }
        for (int i = 0; i < placement.largeArrays.size(); i++) {
            stream.upload(
                    address(placement.largeArrays.get(i).entry()), staging + largeHeaderOffset(i), Abi.ARRAY_DATA);
        }
        return largeHeaderOffset(placement.largeArrays.size());
    }

    /** Works out parameters from what was staged, never from the host's objects, which may have changed since. */
    public long[] evaluate(List<Parameter> parameters) {
        long[] words = new long[parameters.size()];
        for (int i = 0; i < words.length; i++) {
            words[i] = evaluate(parameters.get(i));
        }
        return words;
    }

    public long address(int entry) {
        KeptObject kept = graph.kept(entry);
        return kept != null ? kept.address() : entry == 0 ? 0 : device + placement.offset(entry);
    }

    private long evaluate(Parameter parameter) {
        long word = Raw.getLong(null, staging + Placement.slotOffset(parameter.slot()));
        int entry = graph.rootEntries[parameter.slot()];
        for (int step = 0; step < parameter.fields().length; step++) {
            if (graph.kept(entry) != null) {
                return graph.keptValues.evaluate(parameter, step, graph.kept(entry));
            }
            int field = parameter.fields()[step];
            if (entry == 0 || !graph.type(entry).fields.has(field)) {
                return 0;
            }
            if (parameter.length() && step == parameter.fields().length - 1 && graph.plan.kernel.isMemory(parameter)) {
                Views.Link link = graph.views.link(entry);
                return link.memory() == 0 ? 0 : link.window().bytes();
            }
            FieldUse use = graph.plan.kernel.compiled().fields().get(field);
            long at = staging + placement.offset(entry) + use.offset();
            word = Raw.getBits(null, at, DeclaredField.width(use.descriptor()));
            int edge = graph.type(entry).fields.followedAt(use.offset());
            entry = edge < 0 ? 0 : graph.edge(graph.firstEdge(entry), edge);
        }
        if (parameter.length()) {
            return entry != 0 && graph.type(entry).isArray() ? Array.getLength(graph.object(entry)) : 0;
        }
        if (Cube.has(parameter.rows())) {
            return cube(entry).get(parameter.rows());
        }
        return parameter.rows() == RowFact.NONE ? word : rectangle(entry).get(parameter.rows());
    }

    private Cube cube(int entry) {
        if (graph.kept(entry) != null) {
            return graph.reach.cube(graph.kept(entry));
        }
        boolean hasPlanes = entry != 0 && graph.type(entry).kind == TypePlan.Kind.REFERENCE_ARRAY;
        int count = hasPlanes ? graph.edgeCount(entry) : 0;
        return cubes.computeIfAbsent(
                entry, unknown -> Cube.of(count, number -> rectangle(graph.edge(graph.firstEdge(entry), number))));
    }

    private Rectangle rectangle(int entry) {
        if (graph.kept(entry) != null) {
            return graph.reach.rectangle(graph.kept(entry));
        }
        boolean hasRows = entry != 0 && graph.type(entry).kind == TypePlan.Kind.REFERENCE_ARRAY;
        IntUnaryOperator row = number -> graph.edge(graph.firstEdge(entry), number);
        return rectangles.computeIfAbsent(
                entry,
                unknown -> Rectangle.of(
                        graph.plan,
                        hasRows ? graph.edgeCount(entry) : 0,
                        number -> graph.object(row.applyAsInt(number)),
                        number -> address(row.applyAsInt(number))));
    }

    public long largeHeaderOffset(int number) {
        return placement.stagedBytes + (long) number * Abi.ARRAY_DATA;
    }

    private void stageLaunchBlock() {
        zero(staging, Abi.LAUNCH_SLOTS);
        Raw.putInt(null, staging + Abi.LAUNCH_STOP, -1);
        Raw.putLong(null, staging + Abi.LAUNCH_TYPE_TABLE, graph.plan.typeTable.address(memory.stream()));
        Raw.putLong(null, staging + Abi.LAUNCH_SIGNALS, memory.stream().signals());
        Raw.putLong(null, staging + Abi.LAUNCH_BLOCK_BYTES, placement.totalBytes);
        Root[] roots = graph.plan.roots;
        for (int slot = 0; slot < roots.length; slot++) {
            long word = graph.placed[slot] != null ? graph.placed[slot].address() : address(graph.rootEntries[slot]);
            if (roots[slot] instanceof Root.TypeId type && type.plan() != null) {
                word = type.plan().id;
            } else if (roots[slot] instanceof Root.Constant constant) {
                word = constant.value();
            } else if (roots[slot] instanceof Root.Initialized) {
                word = graph.usableClasses.get(slot) ? 1 : 0;
            } else if (roots[slot] instanceof Root.Static field) {
                word = !field.isReference() ? field.bits() : field.use().read() ? word : Abi.UNSENT;
            }
            Raw.putLong(null, staging + Placement.slotOffset(slot), word);
        }
    }

    private void stageSlice(int first, int end) {
        for (int entry = Math.max(1, first); entry < end; entry++) {
            long offset = placement.offset(entry);
            if (offset < placement.stagedBytes && !graph.isKept(entry)) {
                stage(entry, staging + offset);
            }
        }
    }

    private void stage(int entry, long target) {
        TypePlan type = graph.type(entry);
        if (type.isArray()) {
            stageArrayHeader(entry, target);
            stageElements(entry, type, target + Abi.ARRAY_DATA);
            return;
        }
        Object object = graph.object(entry);
        FieldPlan fields = type.fields;
        zero(target, type.bytes);
        stageHeader(object, type, target);
        long edges = graph.firstEdge(entry);
        int edge = 0;
        for (Member field : fields.followed) {
            Raw.putLong(null, target + field.deviceOffset(), address(graph.edge(edges, edge++)));
        }
        for (Member field : fields.primitives) {
            long bits = type.kind == TypePlan.Kind.CLASS
                    ? graph.edge(edges, edge++)
                    : Raw.getBits(object, field.hostOffset(), field.width());
            Raw.putBits(null, target + field.deviceOffset(), field.width(), bits);
        }
        for (Member field : fields.unsent) {
            Raw.putLong(null, target + field.deviceOffset(), Abi.UNSENT);
        }
        if (type.isView()) {
            Views.Link link = graph.views.link(entry);
            View.of(object)
                    .stage(
                            fields.ofView,
                            target,
                            address(link.memory()) + link.window().offset(),
                            link.refusal());
        }
    }

    private void stageArrayHeader(int entry, long target) {
        Object array = graph.object(entry);
        zero(target, Abi.ARRAY_DATA);
        stageHeader(array, graph.type(entry), target);
        Raw.putInt(null, target + Abi.ARRAY_LENGTH, (int) HostArrays.length(array));
    }

    private void stageElements(int entry, TypePlan type, long target) {
        if (!graph.access(entry).needsElements()) {
            return;
        }
        Object array = graph.object(entry);
        if (type.kind == TypePlan.Kind.PRIMITIVE_ARRAY) {
            long start = HostArrays.start(array, type.hostElements);
            Slices.overBytes(
                    HostArrays.length(array) * type.bytes,
                    (at, end) -> Raw.copyMemory(HostArrays.base(array), start + at, null, target + at, end - at));
            return;
        }
        boolean isRead = graph.access(entry).read;
        long edges = graph.firstEdge(entry);
        Slices.over(Array.getLength(array), (first, end) -> {
            for (int i = first; i < end; i++) {
                Raw.putLong(null, target + (long) i * Long.BYTES, isRead ? address(graph.edge(edges, i)) : Abi.UNSENT);
            }
        });
    }

    private static void stageHeader(Object object, TypePlan type, long target) {
        Raw.putInt(null, target + Abi.HEADER_TYPE, type.id);
        Raw.putInt(null, target + Abi.HEADER_HASH, System.identityHashCode(object));
    }

    private static void zero(long address, int bytes) {
        for (int offset = 0; offset < bytes; offset += Long.BYTES) {
            Raw.putLong(null, address + offset, 0);
        }
    }

    /** Whether the address lies in the launch's block. */
    public boolean holds(long address) {
        return address >= device && address < device + placement.totalBytes;
    }
}
