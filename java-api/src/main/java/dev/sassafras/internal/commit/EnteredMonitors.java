package dev.sassafras.internal.commit;

import dev.sassafras.internal.host.HostLocks;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.stage.Placement;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.Refusals;
import java.util.ArrayList;
import java.util.List;

/** The host's objects whose monitors a kernel has entered. */
public final class EnteredMonitors {
    private final HostGraph graph;
    private final List<Object> objects = new ArrayList<>();
    private final List<Integer> entries = new ArrayList<>();
    /** The entry of a lock that is still held, or 0. */
    private int leftLocked;

    /** Reads the marks in the headers on the device, once the kernel has ended. */
    public EnteredMonitors(StagedGraph staged) {
        this.graph = staged.graph;
        if (!graph.plan.kernel.compiled().usesMonitors()) {
            return;
        }
        Placement placement = staged.placement;
        List<Placement.LargeArray> large = placement.largeArrays;
        DeviceStream stream = staged.memory.stream();
        long copy = staged.memory.allocateStaging(staged.largeHeaderOffset(large.size()));
        stream.download(copy, staged.device, placement.stagedBytes);
        for (int i = 0; i < large.size(); i++) {
            stream.download(
                    copy + staged.largeHeaderOffset(i),
                    staged.address(large.get(i).entry()),
                    Abi.HEADER_BYTES);
        }
        stream.finish();
        for (int entry = 1; entry < graph.size(); entry++) {
            if (!graph.isKept(entry) && placement.offset(entry) < placement.stagedBytes) {
                addIfMarked(entry, copy + placement.offset(entry));
            }
        }
        for (int i = 0; i < large.size(); i++) {
            addIfMarked(large.get(i).entry(), copy + staged.largeHeaderOffset(i));
        }
    }

    /** For a launch whose indices have all ended normally. No thread of the host's could own such a lock. */
    public EnteredMonitors requireReleased() {
        if (leftLocked != 0) {
            throw HostLocks.leftLocked("at " + Refusals.path(graph, leftLocked));
        }
        return this;
    }

    public List<Object> objects() {
        return objects;
    }

    /** The path of the one at this place among the objects. */
    public String path(int place) {
        return Refusals.path(graph, entries.get(place));
    }

    private void addIfMarked(int entry, long header) {
        int mark = Raw.getShort(null, header + Abi.HEADER_MARK);
        if (mark == Abi.MARK_ENTERED || mark == Abi.MARK_READ) {
            objects.add(mark == Abi.MARK_READ ? HostLocks.forReading(graph.object(entry)) : graph.object(entry));
            entries.add(entry);
        }
        if (mark != 0 && Raw.getInt(null, header + Abi.HEADER_LOCK_OWNER) != 0) {
            leftLocked = entry;
        }
    }
}
