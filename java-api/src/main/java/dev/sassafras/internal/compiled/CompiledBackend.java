package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.backend.Abandoned;
import dev.sassafras.internal.backend.Backend;
import dev.sassafras.internal.backend.Replay;
import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Scratch;
import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.jni.DeviceInfo;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.jni.NativeLibrary;
import dev.sassafras.internal.jvm.JvmBackend;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.link.KernelFinder;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.link.UnfitKernel;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypeIds;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongUnaryOperator;

/** An open {@code gpu} or {@code cpu}, with the kernels that it has loaded. */
public final class CompiledBackend extends Backend {
    private static final Sizes GPU = new Sizes(256L << 20, memory -> memory / 8, 8 << 10, 0.9);
    /** Its memory is the JVM's and every other program's too. */
    private static final Sizes CPU = new Sizes(16L << 20, memory -> 256L << 20, 1 << 20, 0.5);

    final Plans plans;

    /** For the indices that are handed back. */
    final JvmBackend jvm = new JvmBackend();

    /** Those of all its recordings. */
    final Set<Chain> chains = ConcurrentHashMap.newKeySet();

    private final NativeDevice device;
    private final Sizes sizes;
    private final Trimmer trimmer;
    private final ColumnMemory columnMemory;
    private final LongUnaryOperator typeTables;
    private final TypeIds ids = new TypeIds();
    private final Scratch scratch = new Scratch();
    private final Map<LinkedKernel, LoadedKernel> kernels = new ConcurrentHashMap<>();

    /**
     * What a kernel starts with, and how far it may grow.
     *
     * @param uncollectedBytes from the device's memory, the largest heap in which nothing is freed
     * @param heapShare the part of the free memory that a heap may take
     */
    record Sizes(long firstHeapBytes, LongUnaryOperator uncollectedBytes, int firstStackBytes, double heapShare) {}

    private CompiledBackend(String name, HeapSettings settings, NativeDevice device, Sizes sizes) {
        super(name);
        this.device = device;
        this.sizes = sizes;
        HeapPool heaps = new HeapPool(device, sizes.heapShare(), settings);
        this.typeTables = bytes -> heaps.allocateBeside(bytes, "A kernel's table of types");
        this.plans = new Plans(device, heaps, ids);
        try {
            Layout.of(Throwable.class);
        } catch (LinkageError e) {
            device.close();
            throw new DeviceException("The device " + name + " cannot reach this JVM's objects", e);
        }
        this.columnMemory = new ColumnMemory(device, heaps, plans.queue);
        this.trimmer = new Trimmer(device, heaps, scratch, plans);
    }

    public static CompiledBackend openGpu(String name, int ordinal) {
        NativeLibrary.load();
        WarmUp.start();
        return new CompiledBackend(name, HeapSettings.fromProperties(), NativeDevice.openGpu(ordinal), GPU);
    }

    public static CompiledBackend openCpu() {
        return new CompiledBackend("cpu", HeapSettings.fromProperties(), NativeDevice.openCpu(), CPU);
    }

    @Override
    public Measurements execute(Launch launch, Deadline deadline) {
        return execute(launch, deadline, Portion.WHOLE);
    }

    /** An {@link UnfitKernel} is thrown only for a part of a launch, and means that all parts must start again. */
    public Measurements execute(Launch launch, Deadline deadline, Portion portion) {
        return new Execution(this, launch, deadline, portion).run();
    }

    @Override
    public int maxConcurrentBlocks(GridLaunch launch) {
        while (true) {
            LinkedKernel linked = KernelFinder.find(launch);
            try {
                return concurrentBlocks(launch, load(linked));
            } catch (UnfitKernel refusal) {
                KernelFinder.mend(launch, linked, refusal);
            }
        }
    }

    private int concurrentBlocks(Launch launch, LoadedKernel kernel) {
        // The kernel's objects choose its variant and size its shared arrays.
        Plan plan = plans.take(launch, kernel);
        try {
            plan.stage();
            plan.choose(launch, kernel.recursesDeeply);
            return plan.grid.concurrentBlocks();
        } finally {
            plan.giveBack(false);
        }
    }

    @Override
    public Residence keep(List<Object> roots) {
        return plans.kept.heap.keep(roots);
    }

    @Override
    public Replay record() {
        return new ChainedReplay(this);
    }

    @Override
    public Column.Memory columnMemory() {
        return columnMemory;
    }

    @Override
    public boolean favoursBlocks() {
        return info().computeCapability() != 0 || TestSwitches.sortsByBlocks();
    }

    public DeviceInfo info() {
        return device.info();
    }

    public boolean keepsData() {
        return !plans.kept.heap.isEmpty();
    }

    @Override
    protected void release() {
        try {
            plans.kept.heap.closeAll();
        } finally {
            jvm.close();
            chains.forEach(Chain::close);
            trimmer.stop();
            plans.queue.close();
            if (Abandoned.isThisThread()) {
                trimmer.awaitLull();
            }
            plans.retireUnusedSince(System.nanoTime());
            kernels.clear();
            scratch.close();
            device.close();
        }
    }

    LoadedKernel load(LinkedKernel linked) {
        LoadedKernel loaded = kernels.get(linked);
        if (loaded != null) {
            return loaded;
        }
        dropUnloaded();
        kernels.putIfAbsent(
                linked, new LoadedKernel(new TransferPlan(linked, ids, scratch, device, typeTables), device, sizes));
        return kernels.get(linked);
    }

    private void dropUnloaded() {
        for (LoadedKernel kernel : kernels.values()) {
            if (kernel.linked.types().isUnloaded()) {
                // One of its launches may have returned, and still be reading its table of types.
                plans.queue.await();
                kernels.remove(kernel.linked);
                kernel.unload();
            }
        }
    }
}
