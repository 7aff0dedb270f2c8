package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Daemons;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Image;
import java.util.concurrent.atomic.AtomicBoolean;

/** Does the JVM's share of a first launch, loading classes and linking method handles, while a GPU's driver starts. */
final class WarmUp implements Runnable {
    private static final AtomicBoolean HAS_STARTED = new AtomicBoolean();

    private static final String CLASSES = """
            host.LambdaClasses host.ClassResources host.ClassFacts host.ThrowableFields
            compiled.HeapPool compiled.Replay compiled.LoadedKernel compiled.LaunchResources compiled.Execution
            compiled.Passes compiled.Overlap compiled.Printed compiled.NumberSymbols compiled.Portion
            link.KernelFinder link.Subjects link.StoredKernels link.LinkedKernel link.KernelTypes link.Freshness
            link.Redefinitions link.RunningClass host.LoadedClasses jni.Classes jni.Fingerprints
            walk.KeptData kept.KeptUse types.TransferPlan types.ArrayAccesses types.TypePlan types.FieldPlan
            walk.Walk walk.HostGraph host.IdentityTable host.ObjectList host.OffHeap stage.StagedGraph
            types.TypeTable stage.Placement host.Slices kept.Retrace stage.LargeArrays commit.Outcome commit.Arrivals
            commit.HostAddresses commit.HeapPages commit.StackTraces commit.WriteBack commit.MadeObjects
            resident.KeptHeap resident.Chunks
            resident.Contents jni.DeviceStream jni.Program events.Events backend.AsyncWork launch.Launch Deadline Measurements""";

    static void start() {
        if (!HAS_STARTED.getAndSet(true)) {
            Daemons.of("sassafras-warm-up", new WarmUp()).start();
        }
    }

    static void prepareAll() throws ClassNotFoundException {
        Layout.of(Throwable.class);
        long block = Raw.reallocateMemory(0, 2 * Long.BYTES);
        Raw.setMemory(block, Long.BYTES, (byte) 0);
        Raw.copyMemory(null, block, null, block + Long.BYTES, Long.BYTES);
        for (int width = 1; width <= Long.BYTES; width *= 2) {
            Raw.putBits(null, block, width, Raw.getBits(null, block, width));
        }
        Raw.freeMemory(block);
        Raw.getReference(new Object[1], Raw.arrayBaseOffset(Object[].class));
        Image.prepareReading();
        for (String name : CLASSES.replace('\n', ' ').split(" ")) {
            Class.forName("dev.sassafras.internal.".concat(name));
        }
    }

    @Override
    public void run() {
        try {
            prepareAll();
        } catch (ClassNotFoundException | RuntimeException | LinkageError e) {
            // Opening the device, or the launch, meets the same obstacle and reports it.
        }
    }
}
