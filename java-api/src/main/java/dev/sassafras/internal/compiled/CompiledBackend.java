package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.backend.Abandoned;
import dev.sassafras.internal.backend.Backend;
import dev.sassafras.internal.events.Events;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Scratch;
import dev.sassafras.internal.jni.DeviceInfo;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.jni.NativeLibrary;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.kept.KeptUse;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.link.KernelFinder;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.link.UnfitKernel;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypeIds;
import dev.sassafras.internal.walk.KeptData;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongUnaryOperator;

/** An open {@code gpu} or {@code cpu}, with the kernels that it has loaded. */
public final class CompiledBackend extends Backend {
    private static final Sizes GPU = new Sizes(256L << 20, memory -> memory / 8, 8 << 10, 0.9);
    /** Its memory is the JVM's and every other program's too. */
    private static final Sizes CPU = new Sizes(16L << 20, memory -> 256L << 20, 1 << 20, 0.5);

    private final NativeDevice device;
    private final Sizes sizes;
    private final HeapPool heaps;
    private final KeptData kept;
    private final Replays replays;
    private final Trimmer trimmer;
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
        this.heaps = new HeapPool(device, sizes.heapShare(), settings);
        this.replays = new Replays(name, device, heaps);
        this.kept = new KeptData(
                device, bytes -> heaps.allocateBeside(bytes, "A part of the resident data"), ids, replays::clear);
        try {
            Layout.of(Throwable.class);
        } catch (LinkageError e) {
            device.close();
            throw new DeviceException("The device " + name + " cannot reach this JVM's objects", e);
        }
        this.trimmer = new Trimmer(device, heaps, scratch);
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

    @Override
    public Measurements repeat(Launch launch, Deadline deadline) {
        return replays.repeat(launch, deadline);
    }

    /** An {@link UnfitKernel} is thrown only for a part of a launch, and means that all parts must start again. */
    public Measurements execute(Launch launch, Deadline deadline, Portion portion) {
        long start = System.nanoTime();
        Deadline.checkInterrupt();
        while (true) {
            LinkedKernel linked = KernelFinder.find(launch);
            Object event = Events.beginLaunch();
            Measurements figures = null;
            try {
                figures = attempt(launch, load(linked), deadline, portion, start);
                return figures;
            } catch (UnfitKernel refusal) {
                KernelFinder.mend(launch, linked, refusal);
                if (!portion.isWhole()) {
                    throw refusal;
                }
            } finally {
                Events.endLaunch(event, name(), linked.compiled().name(), launch.size(), figures);
            }
        }
    }

    private Measurements attempt(Launch launch, LoadedKernel kernel, Deadline deadline, Portion portion, long start) {
        Measurements replayed = kernel.isRepeatable ? replays.record(launch, kernel, kept, deadline, start) : null;
        if (replayed != null) {
            return replayed;
        }
        try (LaunchResources resources = new LaunchResources(device, heaps)) {
            return new Execution(launch, kernel, resources, deadline, portion).run(start, kept);
        } finally {
            // The caches hold the kernel's classes weakly.
            Reference.reachabilityFence(launch);
        }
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
        try (LaunchResources resources = new LaunchResources(device, heaps);
                KeptUse use = KeptUse.begin(launch, kernel.plan, kept, resources)) {
            StagedGraph staged = new StagedGraph(use.graph, resources);
            int variant = kernel.chooseVariant(staged);
            List<Parameter> parameters =
                    kernel.linked.compiled().variants().get(variant).parameters();
            return kernel.planGrid(launch, variant, staged.evaluate(parameters)).concurrentBlocks();
        }
    }

    @Override
    public Residence keep(List<Object> roots) {
        return kept.heap.keep(roots);
    }

    public DeviceInfo info() {
        return device.info();
    }

    public boolean keepsData() {
        return !kept.heap.isEmpty();
    }

    @Override
    protected void release() {
        try {
            kept.heap.closeAll();
        } finally {
            trimmer.stop();
            if (Abandoned.isThisThread()) {
                trimmer.awaitLull();
            }
            replays.clear();
            kernels.clear();
            scratch.close();
            device.close();
        }
    }

    private LoadedKernel load(LinkedKernel linked) {
        LoadedKernel loaded = kernels.get(linked);
        if (loaded != null) {
            return loaded;
        }
        dropUnloaded();
        kernels.putIfAbsent(linked, new LoadedKernel(new TransferPlan(linked, ids, scratch), device, sizes));
        return kernels.get(linked);
    }

    private void dropUnloaded() {
        for (LoadedKernel kernel : kernels.values()) {
            if (kernel.linked.types().isUnloaded() && kernels.remove(kernel.linked, kernel)) {
                kernel.unload();
            }
        }
    }
}
