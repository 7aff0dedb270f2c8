package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Backoff;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.ThreadState;
import dev.sassafras.internal.jni.Abi;

/**
 * Doubles a {@code ConcurrentHashMap}'s table, with the JDK's result. The JDK gives each helper at least 16 bins, has one
 * thread check them all again, and lets a thread that loses a race skip the growth. A GPU's threads, which are many and slow,
 * then insert all their keys into a small table.
 *
 * <p>Here each lane moves one bin, and one that finds the table too full helps until it is not. Meanwhile {@code sizeCtl} is
 * -1 less the bins that are not yet moved. The JDK's own marks lie far below; a table that a host thread is doubling is left to it.
 */
final class MapGrowth {
    private static final String MAP = "java/util/concurrent/ConcurrentHashMap";
    static final String TABLE = "[L" + MAP + "$Node;";
    private static final int LONGEST = 1 << 30;
    private static final int NO_BINS_LEFT = -1;
    private static final int BINS_A_CORE = 16;

    /** Says that a bin could not be moved. As on the JVM, the map then stays between its two tables. */
    private static final int ABANDONED = Integer.MIN_VALUE + (1 << 24);

    /** Some tenths of a second. A bin's monitor may be held by a function that waits for this very thread. */
    private static final int MOST_SPINS = 1 << 16;

    private MapGrowth() {}

    @Replaces(MAP + ".addCount(JI)V")
    static void addCount(Object map, long amount, int check) {
        getAndAddCount(map, amount);
        long count = check < 0 ? 0 : sumCount(map);
        for (int spins = 0; check >= 0; ) {
            int control = control(map);
            Object[] table = table(map);
            if (table == null
                    || table.length >= LONGEST
                    || count < table.length - (table.length >>> 2) && control < 0) {
                return;
            } else if (control >= 0) {
                if (count < control) {
                    return;
                } else if (compareAndExchangeControl(map, control, NO_BINS_LEFT) == control) {
                    transfer(map, table, null);
                }
            } else if (!help(map)) {
                if (!isDevices(control) || !mayWait() || ++spins > MOST_SPINS) {
                    return;
                }
                Backoff.spin();
            }
        }
    }

    /** After a failure, a thread may have ended without moving its bin. */
    private static boolean mayWait() {
        return Raw.isGpu()
                && ThreadState.locksHeld() == 0
                && Raw.loadIntRelaxed(Raw.launchBlock(), Abi.LAUNCH_STOP) == -1;
    }

    @Replaces(MAP + ".helpTransfer(" + TABLE + "L" + MAP + "$Node;)" + TABLE)
    static Object[] helpTransfer(Object map, Object[] table, Object forwarder) {
        help(map);
        return MapBins.forwardsTo(forwarder);
    }

    /** Only ever called to begin, by the thread that has made {@code sizeCtl} negative. */
    @Replaces(MAP + ".transfer(" + TABLE + TABLE + ")V")
    static void transfer(Object map, Object[] table, Object[] none) {
        nextTable(map, Raw.newReferenceArray(Raw.typeId(table), 2 * table.length));
        control(map, NO_BINS_LEFT - table.length);
        unclaimed(map, table.length);
        help(map);
    }

    /** Moves bins until all are claimed, and returns whether it has moved any. */
    private static boolean help(Object map) {
        int stride = Raw.isGpu() ? 1 : BINS_A_CORE;
        Object forwarder = null;
        while (unclaimed(map) > 0 && isDevices(control(map))) {
            int end = getAndAddUnclaimed(map, -stride);
            if (end <= 0) {
                break;
            }
            // They cannot change while a claimed bin is not moved, but may have before the claim.
            Object[] table = table(map);
            Object[] next = nextTable(map);
            if (forwarder == null || MapBins.forwardsTo(forwarder) != next) {
                forwarder = MapBins.newForwarder(next);
            }
            int bins = Math.min(stride, end);
            try {
                for (int index = end - 1; index >= end - bins; index--) {
                    MapBins.move(table, index, next, forwarder);
                }
            } catch (RuntimeException e) {
                control(map, ABANDONED);
                throw e;
            }
            if (getAndAddControl(map, bins) + bins == NO_BINS_LEFT) {
                nextTable(map, null);
                table(map, next);
                control(map, next.length - (table.length >>> 1));
            }
        }
        return forwarder != null;
    }

    private static boolean isDevices(int control) {
        return control < 0 && control >= NO_BINS_LEFT - LONGEST;
    }

    @Alias(MAP + ".sumCount()J")
    private static native long sumCount(Object map);

    @Alias(MAP + ".baseCount:J")
    private static native long getAndAddCount(Object map, long amount);

    @Alias(MAP + ".sizeCtl:I")
    private static native int control(Object map);

    @Alias(MAP + ".sizeCtl:I")
    private static native void control(Object map, int value);

    @Alias(MAP + ".sizeCtl:I")
    private static native int getAndAddControl(Object map, int amount);

    @Alias(MAP + ".sizeCtl:I")
    private static native int compareAndExchangeControl(Object map, int expected, int value);

    @Alias(MAP + ".transferIndex:I")
    private static native int unclaimed(Object map);

    @Alias(MAP + ".transferIndex:I")
    private static native void unclaimed(Object map, int value);

    @Alias(MAP + ".transferIndex:I")
    private static native int getAndAddUnclaimed(Object map, int amount);

    @Alias(MAP + ".table:" + TABLE)
    private static native Object[] table(Object map);

    @Alias(MAP + ".table:" + TABLE)
    private static native void table(Object map, Object[] value);

    @Alias(MAP + ".nextTable:" + TABLE)
    private static native Object[] nextTable(Object map);

    @Alias(MAP + ".nextTable:" + TABLE)
    private static native void nextTable(Object map, Object[] value);
}
