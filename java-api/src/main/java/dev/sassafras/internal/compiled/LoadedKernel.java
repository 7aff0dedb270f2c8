package dev.sassafras.internal.compiled;

import dev.sassafras.Grid;
import dev.sassafras.internal.columns.Cargo;
import dev.sassafras.internal.jni.BlockNeeds;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.Footprint;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Program;
import dev.sassafras.internal.jni.Slot;
import dev.sassafras.internal.jni.Variant;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.TransferPlan;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A kernel on one device: its code, what it moves, and the heap and stack that were last enough for it. */
final class LoadedKernel {
    final LinkedKernel linked;
    final TransferPlan plan;
    final Cargo.History cargoHistory;
    final boolean formatsNumbers;
    final boolean readsClock;
    final HandBackHistory handBacks;
    final Crowding crowding = new Crowding();
    final Congestion congestion = new Congestion();

    /** Whether it has no loop and no items, and neighbouring indices touch neighbouring elements. */
    final boolean streams;

    final long firstHeapBytes;
    /** The largest heap that it may fill before it begins to collect. */
    final long uncollectedBytes;

    volatile LaunchHeap.HeapPlan heapPlan;
    volatile int stackBytes;
    volatile int privateBytes;
    /** Whether its recursion has outgrown the stack in a launch that went on to succeed. */
    volatile boolean recursesDeeply;
    /** In its last launch. */
    volatile double nanosAnIndex;

    private final NativeDevice device;
    /** For each variant, without and with its collector. */
    private final Program[] programs;
    /** By slot, the lengths that its shared arrays last asked for. */
    private final Map<Integer, Integer> sharedLengths = new ConcurrentHashMap<>();

    LoadedKernel(TransferPlan plan, NativeDevice device, CompiledBackend.Sizes sizes) {
        this.linked = plan.kernel;
        this.plan = plan;
        this.cargoHistory = new Cargo.History(plan);
        this.formatsNumbers = reads(Locale.class, "defaultFormatLocale");
        this.readsClock = reads(Clock.class, "OFFSET_SEED");
        this.handBacks = new HandBackHistory(linked.compiled());
        this.streams = streams(linked.compiled());
        this.device = device;
        this.programs = new Program[2 * linked.compiled().variants().size()];
        this.firstHeapBytes = sizes.firstHeapBytes();
        this.uncollectedBytes =
                sizes.uncollectedBytes().applyAsLong(device.info().memoryBytes());
        this.heapPlan = LaunchHeap.HeapPlan.uncollected(firstHeapBytes);
        this.stackBytes = sizes.firstStackBytes();
    }

    String name() {
        return linked.compiled().name();
    }

    Variant variant(int index) {
        return linked.compiled().variants().get(index);
    }

    /** The index of the best variant whose requirement is met. */
    int chooseVariant(StagedGraph staged, boolean needsHeapFrames) {
        List<Variant> variants = linked.compiled().variants();
        int variant = 0;
        while (!staged.suits(variants.get(variant))
                || needsHeapFrames && !variants.get(variant).heapFrames()) {
            variant++;
        }
        return variant;
    }

    synchronized Program program(int variant, boolean collects) {
        int place = 2 * variant + (collects ? 1 : 0);
        if (programs[place] == null) {
            programs[place] = linked.loadOn(device, variant, collects);
        }
        return programs[place];
    }

    GridPlan planGrid(Grid grid, int variant, long[] parameters) {
        return new GridPlan(grid, program(variant, false), variant(variant).blocks(), parameters, sharedLengths);
    }

    private static boolean streams(CompiledKernel kernel) {
        Footprint.Assurance assurance = kernel.footprint().assurance();
        boolean streams = assurance != null
                && assurance.loops().isEmpty()
                && kernel.footprint().counters().isEmpty()
                && (kernel.operation() == Operation.FOR_EACH_INDEX || kernel.operation() == Operation.FOR_EACH_POINT);
        for (int i = 0; streams && i < assurance.bounds().size(); i++) {
            Footprint.Affine index = assurance.bounds().get(i).index();
            streams = index != null
                    && (index.strides().isEmpty() || isAlongRows(index.strides().get(0)));
        }
        return streams;
    }

    private static boolean isAlongRows(Footprint.Stride first) {
        BlockNeeds.Term factor = first.factor().get(0);
        boolean isConstant = first.factor().size() == 1 && factor.kind() == BlockNeeds.TermKind.CONSTANT;
        return first.variable() != 0 || isConstant && Math.abs(factor.value()) == 1;
    }

    synchronized void unload() {
        plan.typeTable.close();
        for (Program program : programs) {
            if (program != null) {
                program.close();
            }
        }
    }

    private boolean reads(Class<?> owner, String staticField) {
        for (Slot slot : linked.compiled().slots()) {
            if (slot instanceof Slot.StaticSlot named
                    && named.field().name().equals(staticField)
                    && linked.types().load(named.field().owner()) == owner) {
                return true;
            }
        }
        return false;
    }
}
