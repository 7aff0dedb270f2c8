package dev.sassafras.internal.commit;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Scan;
import dev.sassafras.internal.launch.ValueType;
import dev.sassafras.internal.stage.LargeArrays;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.stage.Placement;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.Walk;

/** A graph on the {@code cpu} device, where a test plays the kernel: that device's addresses are this process's. */
final class Trip implements LaunchMemory, AutoCloseable {
    private static final int HEAP_BYTES = 4 << 20;

    final HostGraph graph;
    final StagedGraph staged;
    final long bytesUploaded;

    private final NativeDevice device = NativeDevice.openCpu();
    private final DeviceStream stream = device.openStream();
    private final long heap = device.allocate(HEAP_BYTES);
    private final LargeArrays largeArrays;
    private long heapUsed;

    Trip(Description kernel, Object argument) {
        Launch launch = launchOf(argument);
        graph = Walk.from(launch, kernel.plan(device));
        staged = new StagedGraph(graph, this, false);
        stream.zero(heap, HEAP_BYTES);
        largeArrays = new LargeArrays(staged, launch, true, false);
        largeArrays.upload(stream, launch.rows());
        largeArrays.noteRun(launch.rows());
        bytesUploaded = staged.upload() + largeArrays.bytesUploaded();
        stream.finish();
    }

    /** The walk takes any object for the kernel. */
    static Launch launchOf(Object kernel) {
        return new Scan(ValueType.INT, kernel, new int[1], 1);
    }

    long slot(int slot) {
        return Raw.getLong(null, staged.device + Placement.slotOffset(slot));
    }

    static long get(long object, Class<?> owner, String field) {
        var member = Description.member(owner, field);
        return Raw.getBits(null, object + member.deviceOffset(), member.width());
    }

    static void set(long object, Class<?> owner, String field, long bits) {
        var member = Description.member(owner, field);
        Raw.putBits(null, object + member.deviceOffset(), member.width(), bits);
    }

    long make(int typeSlot, int bytes) {
        long object = heap + heapUsed;
        heapUsed += bytes;
        Raw.putInt(null, object + Abi.HEADER_TYPE, (int) slot(typeSlot));
        return object;
    }

    /** Returns the number of bytes fetched. */
    long writeBack() {
        Outcome outcome = new Outcome(staged);
        outcome.fetchLaunchBlock();
        Arrivals arrivals = new Arrivals(staged, heap, heapUsed);
        return WriteBack.prepare(outcome, arrivals, null).store(largeArrays);
    }

    @Override
    public DeviceStream stream() {
        return stream;
    }

    @Override
    public boolean isHosts() {
        return false;
    }

    @Override
    public long allocate(long bytes) {
        return device.allocate(bytes);
    }

    @Override
    public long allocateStaging(long bytes) {
        return device.allocateStaging(bytes);
    }

    @Override
    public void close() {
        graph.close();
        stream.close();
        device.close();
    }
}
