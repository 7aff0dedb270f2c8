package dev.sassafras.internal.host;

/**
 * The system properties that make small tests take the paths of large programs. {@code docs/development.md} lists them
 * with the environment variables, which the crate {@code switches} declares. A method reads its property at each call.
 */
public final class TestSwitches {
    /** From this size on, a primitive array is worth a transfer of its own. */
    public static final long LARGE_ARRAY_BYTES = Long.getLong("sassafras.test.largeArrayBytes", 256 << 10);
    /** From this size on, a list of kept items is worth an array that stays on the device. */
    public static final int LEAST_KEPT_ITEMS = Integer.getInteger("sassafras.test.leastKeptItems", 512);
    /** Whether a GPU's smallest launches get a private heap too, as they get tiles under the same switch. */
    public static final boolean ALWAYS_PRIVATE_HEAP = System.getenv("SASSAFRAS_ALWAYS_TILE") != null;

    private TestSwitches() {}

    /** Whether copies overlap the kernel even where that does not pay, as on the processor. */
    public static boolean alwaysOverlaps() {
        return Boolean.getBoolean("sassafras.test.alwaysOverlap");
    }

    /** The logarithm of the indices in a run of a launch whose {@code long} count would fit an {@code int}. */
    public static int leastRunShift() {
        return Integer.getInteger("sassafras.test.runShift", 0);
    }

    /** Whether the processor sorts with the kernels that are made for a GPU. */
    public static boolean sortsByBlocks() {
        return Boolean.getBoolean("sassafras.test.sortByBlocks");
    }

    /** Whether a device that is opened now collects at every allocation, and poisons what is freed. */
    public static boolean stressesHeap() {
        return Boolean.getBoolean("sassafras.heap.stress");
    }
}
