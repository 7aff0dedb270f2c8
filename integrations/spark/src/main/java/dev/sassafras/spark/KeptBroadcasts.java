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
            found = new Kept<>(this, broadcast.id(), broadcast.value());
            kept.put(found.id, found);
        }
        found.users++;
        return found;
    }

    private synchronized Resident makeResident(Kept<?> found) {
        if (found.resident == null && found.value != null) {
            found.resident = keep(found.value);
        }
        return found.resident;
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
                close(oldest);
            }
        }
    }

    /** The task at hand has nothing to do with that value, and must not fail for it. */
    private static void close(Kept<?> idle) {
        try {
            idle.resident.close();
        } catch (DeviceException e) {
            System.getLogger("dev.sassafras")
                    .log(System.Logger.Level.WARNING, "Dropping broadcast " + idle.id + " from the device failed", e);
        }
    }

    /** The object that is resident: the broadcast itself may since have fetched another copy. */
    static final class Kept<B> {
        private final KeptBroadcasts owner;
        private final long id;
        private final B value;
        private Resident resident;
        private int users;

        private Kept(KeptBroadcasts owner, long id, B value) {
            this.owner = owner;
            this.id = id;
            this.value = value;
        }

        B value() {
            return value;
        }

        /** Unless it is already. Returns null for a null value. */
        Resident makeResident() {
            return owner.makeResident(this);
        }

        void release() {
            owner.release(this);
        }
    }
}
