package dev.sassafras.internal.commit;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.stage.StagedGraph;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds the host object that lay at a device address. It writes each object's entry into the lock word of the staged
 * copy, so it is only for when that will not be uploaded again, or the kernel takes no locks. Thread-safe.
 */
final class HostAddresses {
    private final StagedGraph staged;
    private final Map<Long, Integer> largeArrays = new HashMap<>();
    private volatile boolean stamped;

    HostAddresses(StagedGraph staged) {
        this.staged = staged;
    }

    /** Returns 0 if no host object lies there. */
    int entryAt(long address) {
        long offset = address - staged.device;
        if (offset < 0 || offset >= staged.placement.totalBytes) {
            return 0;
        } else if (!stamped) {
            stamp();
        }
        if (offset > staged.placement.stagedBytes - Abi.HEADER_BYTES) {
            return largeArrays.getOrDefault(offset, 0);
        }
        int entry = Raw.getInt(null, staged.staging + offset + Abi.HEADER_LOCK_OWNER);
        return entry > 0 && entry < staged.graph.size() && staged.address(entry) == address ? entry : 0;
    }

    private synchronized void stamp() {
        if (stamped) {
            return;
        }
        for (int entry = 1; entry < staged.graph.size(); entry++) {
            if (staged.graph.isKept(entry)) {
                continue;
            }
            long offset = staged.placement.offset(entry);
            if (offset < staged.placement.stagedBytes) {
                Raw.putInt(null, staged.staging + offset + Abi.HEADER_LOCK_OWNER, entry);
            } else {
                largeArrays.put(offset, entry);
            }
        }
        stamped = true;
    }
}
