package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** As {@link Drivers}, for the launches that the host runs in passes. Here {@code x} is only the thread's number. */
@Unchecked
final class PassDrivers {
    private PassDrivers() {}

    /** One of the PASS_ words. */
    static long word(int offset) {
        return Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_PASS + offset);
    }

    /** Into the host's memory, which saves a copy. */
    static void giveResult(long bits) {
        Raw.store(Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_SIGNALS), Abi.SIGNAL_RESULT, bits);
    }

    static void reduceRange(int x, int y, int width, int height) {
        reduceObjects(Functions.OBJECT, x);
    }

    static void reduceRangeToInt(int x, int y, int width, int height) {
        reduceNumbers(Functions.INT, x);
    }

    static void reduceRangeToLong(int x, int y, int width, int height) {
        reduceNumbers(Functions.LONG, x);
    }

    static void reduceRangeToFloat(int x, int y, int width, int height) {
        reduceNumbers(Functions.FLOAT, x);
    }

    static void reduceRangeToDouble(int x, int y, int width, int height) {
        reduceNumbers(Functions.DOUBLE, x);
    }

    static void reduceItems(int x, int y, int width, int height) {
        reduceObjects(Functions.OBJECT | Functions.OVER_ITEMS, x);
    }

    static void reduceItemsToInt(int x, int y, int width, int height) {
        reduceNumbers(Functions.INT | Functions.OVER_ITEMS, x);
    }

    static void reduceItemsToLong(int x, int y, int width, int height) {
        reduceNumbers(Functions.LONG | Functions.OVER_ITEMS, x);
    }

    static void reduceItemsToFloat(int x, int y, int width, int height) {
        reduceNumbers(Functions.FLOAT | Functions.OVER_ITEMS, x);
    }

    static void reduceItemsToDouble(int x, int y, int width, int height) {
        reduceNumbers(Functions.DOUBLE | Functions.OVER_ITEMS, x);
    }

    static void collectRange(int x, int y, int width, int height) {
        ThreadReduction.run(Functions.OBJECT | Functions.COLLECTING, x);
    }

    static void collectItems(int x, int y, int width, int height) {
        ThreadReduction.run(Functions.OBJECT | Functions.OVER_ITEMS | Functions.COLLECTING, x);
    }

    static void reduceLongRange(int x, int y, int width, int height) {
        reduceObjects(Functions.OBJECT | Functions.OVER_LONGS, x);
    }

    static void reduceLongRangeToInt(int x, int y, int width, int height) {
        reduceNumbers(Functions.INT | Functions.OVER_LONGS, x);
    }

    static void reduceLongRangeToLong(int x, int y, int width, int height) {
        reduceNumbers(Functions.LONG | Functions.OVER_LONGS, x);
    }

    static void reduceLongRangeToFloat(int x, int y, int width, int height) {
        reduceNumbers(Functions.FLOAT | Functions.OVER_LONGS, x);
    }

    static void reduceLongRangeToDouble(int x, int y, int width, int height) {
        reduceNumbers(Functions.DOUBLE | Functions.OVER_LONGS, x);
    }

    static void collectLongRange(int x, int y, int width, int height) {
        ThreadReduction.run(Functions.OBJECT | Functions.OVER_LONGS | Functions.COLLECTING, x);
    }

    static void scanInts(int x, int y, int width, int height) {
        Scans.run(Functions.INT | Functions.SCANNING, x);
    }

    static void scanLongs(int x, int y, int width, int height) {
        Scans.run(Functions.LONG | Functions.SCANNING, x);
    }

    static void scanFloats(int x, int y, int width, int height) {
        Scans.run(Functions.FLOAT | Functions.SCANNING, x);
    }

    static void scanDoubles(int x, int y, int width, int height) {
        Scans.run(Functions.DOUBLE | Functions.SCANNING, x);
    }

    static void drain(int x, int y, int width, int height) {
        Tasks.run(x);
    }

    private static void reduceObjects(int kind, int x) {
        if (Raw.isGpu()) {
            ObjectReduction.run(kind, x);
        } else {
            ThreadReduction.run(kind, x);
        }
    }

    private static void reduceNumbers(int kind, int x) {
        if (Raw.isGpu()) {
            WarpReduction.run(kind, x);
        } else {
            ThreadReduction.run(kind, x);
        }
    }
}
