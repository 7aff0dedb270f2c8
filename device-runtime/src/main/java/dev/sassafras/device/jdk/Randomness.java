package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.ThreadState;
import dev.sassafras.internal.jni.Abi;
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
        long previous = ThreadState.seed();
        if (previous == 0) {
            previous = mix(Raw.getAndAdd(Raw.launchBlock(), Abi.LAUNCH_SEED, GOLDEN_RATIO));
        }
        ThreadState.seed(previous + GOLDEN_RATIO);
        return ThreadState.seed();
    }

    /** Stands for the static counter from which a class of generators takes its default seeds. */
    static AtomicLong defaultSeeds() {
        return new AtomicLong(nextLong());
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
}
