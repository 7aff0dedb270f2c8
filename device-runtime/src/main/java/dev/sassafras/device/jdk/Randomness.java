package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.ThreadVariable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Unseeded random numbers, from a state in each device thread: one that all share would have them take turns. */
final class Randomness {
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private Randomness() {}

    @Replaces("java/util/concurrent/ThreadLocalRandom.current()Ljava/util/concurrent/ThreadLocalRandom;")
    @Alias("java/util/concurrent/ThreadLocalRandom.instance:Ljava/util/concurrent/ThreadLocalRandom;")
    static native ThreadLocalRandom current();

    @Replaces("java/util/concurrent/ThreadLocalRandom.nextSeed()J")
    static long nextSeed(Object self) {
        long previous = seed();
        seed((previous == 0 ? mix(seeder().getAndAdd(GOLDEN_RATIO)) : previous) + GOLDEN_RATIO);
        return seed();
    }

    @Replaces("java/util/Random.seedUniquifier()J")
    static long nextLong() {
        return mix(nextSeed(null));
    }

    @Replaces("java/util/concurrent/ThreadLocalRandom.nextSecondarySeed()I")
    static int nextInt() {
        return (int) nextLong();
    }

    @Replaces({"java/lang/Math.random()D", "java/lang/StrictMath.random()D"})
    static double nextDouble() {
        return (nextLong() >>> 11) * 0x1p-53;
    }

    @Alias("jdk/internal/util/random/RandomSupport.mixMurmur64(J)J")
    private static native long mix(long bits);

    @Alias("java/util/concurrent/ThreadLocalRandom.seeder:Ljava/util/concurrent/atomic/AtomicLong;")
    private static native AtomicLong seeder();

    @ThreadVariable(11)
    private static native long seed();

    @ThreadVariable(11)
    private static native void seed(long value);
}
