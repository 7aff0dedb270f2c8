package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Backoff;
import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.ThreadState;

/**
 * The parts of {@code java.util.concurrent} that use a {@code Thread} or the host's layout. Where the JDK spreads a
 * contended counter over cells, one atomic add is far quicker on a device.
 */
final class Concurrency {
    private static final int TREE_WRITER = 1;

    private Concurrency() {}

    @Replaces({"java/lang/Thread.yield()V", "java/lang/Thread.onSpinWait()V"})
    static void pause() {
        Backoff.spin();
    }

    /** An interrupt of the launching thread stops the whole launch instead. */
    @BySpecification
    @Replaces("java/lang/Thread.interrupted()Z")
    static boolean interrupted() {
        return false;
    }

    @BySpecification
    @Replaces({
        "jdk/internal/misc/Unsafe.fullFence()V",
        "jdk/internal/misc/Unsafe.loadFence()V",
        "jdk/internal/misc/Unsafe.storeFence()V"
    })
    static void fence(Object unsafe) {
        Raw.fence();
    }

    @Replaces({
        "java/lang/invoke/VarHandle.fullFence()V",
        "java/lang/invoke/VarHandle.acquireFence()V",
        "java/lang/invoke/VarHandle.releaseFence()V",
        "java/lang/invoke/VarHandle.loadLoadFence()V",
        "java/lang/invoke/VarHandle.storeStoreFence()V"
    })
    static void fence() {
        Raw.fence();
    }

    @Replaces("java/util/concurrent/atomic/LongAdder.add(J)V")
    static void add(Object adder, long value) {
        getAndAddBase(adder, value);
    }

    /** Which cell to try. The JDK moves on from it by itself after a collision. */
    @Replaces("java/util/concurrent/atomic/Striped64.getProbe()I")
    static int probe() {
        return (int) ThreadState.index() + 1;
    }

    @Replaces("java/util/concurrent/atomic/Striped64.advanceProbe(I)I")
    static int advanceProbe(int probe) {
        return probe + 1;
    }

    @AlwaysInline
    @Replaces(
            "java/util/concurrent/ConcurrentHashMap.tabAt([Ljava/util/concurrent/ConcurrentHashMap$Node;I)Ljava/util/concurrent/ConcurrentHashMap$Node;")
    static Object bin(Object[] table, int index) {
        return Raw.loadAcquire(table, index);
    }

    @AlwaysInline
    @Replaces(
            "java/util/concurrent/ConcurrentHashMap.setTabAt([Ljava/util/concurrent/ConcurrentHashMap$Node;ILjava/util/concurrent/ConcurrentHashMap$Node;)V")
    static void setBin(Object[] table, int index, Object node) {
        Raw.storeRelease(table, index, node);
    }

    @AlwaysInline
    @Replaces(
            "java/util/concurrent/ConcurrentHashMap.casTabAt([Ljava/util/concurrent/ConcurrentHashMap$Node;ILjava/util/concurrent/ConcurrentHashMap$Node;Ljava/util/concurrent/ConcurrentHashMap$Node;)Z")
    static boolean compareAndSetBin(Object[] table, int index, Object expected, Object node) {
        return Raw.compareAndExchangeVolatile(table, index, expected, node) == expected;
    }

    /** It never says that it is waiting, so no reader tries to unpark it. */
    @Replaces("java/util/concurrent/ConcurrentHashMap$TreeBin.contendedLock()V")
    static void lockTree(Object bin) {
        while (compareAndExchangeLock(bin, 0, TREE_WRITER) != 0) {
            Backoff.spin();
        }
    }

    @Alias("java/util/concurrent/atomic/Striped64.base:J")
    private static native long getAndAddBase(Object adder, long value);

    @Alias("java/util/concurrent/ConcurrentHashMap$TreeBin.lockState:I")
    private static native int compareAndExchangeLock(Object bin, int expected, int value);
}
