package dev.sassafras.spark;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Resident;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.broadcast.Broadcast;

/**
 * The broadcast values that are resident on one device. Spark does not tell an executor's libraries when a broadcast is
 * destroyed, so those that no task uses are dropped by age.
 */
final class KeptBroadcasts {
    private static final int MAX_IDLE = 4;

    private final Device device;

    /** By the broadcasts' ids, the one that was acquired longest ago first. */
    private final Map<Long, Kept<?>> kept = new LinkedHashMap<>(16, 0.75f, true);

    KeptBroadcasts(Device device) {
        this.device = device;
    }

    /** The caller releases it. */
    @SuppressWarnings("unchecked") // An id belongs to one broadcast.
    synchronized <B> Kept<B> acquire(Broadcast<B> broadcast) {
        Kept<B> found = (Kept<B>) kept.get(broadcast.id());
        if (found == null) {
            B value = broadcast.value();
            found = new Kept<>(this, broadcast.id(), value, value == null ? null : keep(value));
            kept.put(found.id, found);
        }
        found.users++;
        return found;
    }

    private Resident keep(Object value) {
        try {
            return device.keep(value);
        } catch (DeviceException | OutOfMemoryError refused) {
            // Idle values may fill the device. In local mode they may also share objects with this one.
            dropIdleBeyond(0);
            return device.keep(value);
        }
    }

    private synchronized void release(Kept<?> value) {
        value.users--;
        dropIdleBeyond(MAX_IDLE);
    }

    private void dropIdleBeyond(int limit) {
        List<Kept<?>> idle =
                kept.values().stream().filter(value -> value.users == 0).toList();
        for (Kept<?> oldest : idle.subList(0, Math.max(0, idle.size() - limit))) {
            kept.remove(oldest.id);
            if (oldest.resident != null) {
                oldest.resident.close();
            }
        }
    }

    /** The object that is resident: the broadcast itself may since have fetched another copy. */
    static final class Kept<B> {
        private final KeptBroadcasts owner;
        private final long id;
        private final B value;
        private final Resident resident;
        private int users;

        private Kept(KeptBroadcasts owner, long id, B value, Resident resident) {
            this.owner = owner;
            this.id = id;
            this.value = value;
            this.resident = resident;
        }

        B value() {
            return value;
        }

        /** A failed launch leaves data that it might have written unusable until it is uploaded again. */
        void restore() {
            if (resident != null) {
                resident.upload();
            }
        }

        void release() {
            owner.release(this);
        }
    }
}
