package dev.sassafras.device;

import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.jni.Abi;

/** What the kernels of {@code dev.sassafras.internal.fused} do otherwise in compiled code. */
@Unchecked
final class Pipelines {
    private static final String COLUMN = "dev/sassafras/internal/fused/Column.";
    private static final String FUSED = "dev/sassafras/internal/fused/Fused.";

    private Pipelines() {}

    @AlwaysInline
    @Replaces(COLUMN + "getInt(I)I")
    static int getInt(Column column, int index) {
        return Raw.loadInt(column.address, (long) index * Integer.BYTES);
    }

    @AlwaysInline
    @Replaces(COLUMN + "getLong(I)J")
    static long getLong(Column column, int index) {
        return Raw.loadLong(column.address, (long) index * Long.BYTES);
    }

    /** The product gathers the bytes' lowest bits in its highest byte. */
    @AlwaysInline
    @Replaces(COLUMN + "getFlags(I)I")
    static int getFlags(Column column, int index) {
        return (int) ((Raw.loadLong(column.address, index) & 0x0101010101010101L) * 0x0102040810204080L >>> 56);
    }

    @AlwaysInline
    @Replaces(COLUMN + "setFlag(IZ)V")
    static void setFlag(Column column, int index, boolean flag) {
        Raw.store(column.address, index, (byte) (flag ? 1 : 0));
    }

    @AlwaysInline
    @Replaces(COLUMN + "setInt(II)V")
    static void setInt(Column column, int index, int value) {
        Raw.store(column.address, (long) index * Integer.BYTES, value);
    }

    @AlwaysInline
    @Replaces(COLUMN + "setLong(IJ)V")
    static void setLong(Column column, int index, long value) {
        Raw.store(column.address, (long) index * Long.BYTES, value);
    }

    @AlwaysInline
    @Replaces(COLUMN + "loadInt(I)I")
    static int loadInt(Column column, int index) {
        return Raw.loadIntRelaxed(column.address, (long) index * Integer.BYTES);
    }

    @AlwaysInline
    @Replaces(COLUMN + "loadLong(I)J")
    static long loadLong(Column column, int index) {
        return Raw.loadLongRelaxed(column.address, (long) index * Long.BYTES);
    }

    @AlwaysInline
    @Replaces(COLUMN + "storeLong(IJ)V")
    static void storeLong(Column column, int index, long value) {
        Raw.storeRelaxed(column.address, (long) index * Long.BYTES, value);
    }

    @AlwaysInline
    @Replaces(COLUMN + "getAndAdd(IJ)J")
    static long getAndAdd(Column column, int index, long value) {
        return Raw.getAndAdd(column.address, (long) index * Long.BYTES, value);
    }

    @AlwaysInline
    @Replaces(COLUMN + "getAndMin(II)I")
    static int getAndMin(Column column, int index, int value) {
        return Raw.getAndUnsignedMin(column.address, (long) index * Integer.BYTES, value);
    }

    @AlwaysInline
    @Replaces(COLUMN + "compareAndExchange(IJJ)J")
    static long compareAndExchange(Column column, int index, long expected, long value) {
        return Raw.compareAndExchange(column.address, (long) index * Long.BYTES, expected, value);
    }

    @AlwaysInline
    @Replaces(COLUMN + "fence()V")
    static void fence() {
        Raw.fence();
    }

    @AlwaysInline
    @Replaces(COLUMN + "pause()V")
    static void pause() {
        Raw.pause();
    }

    @AlwaysInline
    @Replaces("dev/sassafras/internal/fused/BlockRadix.meetLanes()V")
    static void meetLanes() {
        if (Raw.isGpu()) {
            Raw.meetLanes(-1);
        } else {
            Raw.ballot(true);
        }
    }

    @AlwaysInline
    @Replaces(FUSED + "round()I")
    static int round(Object kernel) {
        return (int) PassDrivers.word(Abi.PASS_STEP);
    }

    @AlwaysInline
    @Replaces(FUSED + "item(I)Ljava/lang/Object;")
    static Object item(Object kernel, int index) {
        return ((Object[]) Raw.items())[index];
    }
}
