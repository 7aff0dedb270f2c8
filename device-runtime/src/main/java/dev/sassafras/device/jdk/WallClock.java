package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.ThreadState;
import dev.sassafras.internal.jni.Abi;
import java.time.Instant;

/**
 * The host's time at the start of the launch, plus what has passed since the thread first looked. A device's own clock
 * tells only differences.
 */
@BySpecification
final class WallClock {
    private static final long NANOS_IN_MILLI = 1_000_000;

    private WallClock() {}

    @Replaces("java/lang/System.currentTimeMillis()J")
    static long millis() {
        return nanos() / NANOS_IN_MILLI;
    }

    @Replaces("java/time/Instant.now()Ljava/time/Instant;")
    static Instant now() {
        return Instant.ofEpochSecond(0, nanos());
    }

    private static long nanos() {
        if (ThreadState.firstLookAtClock() == 0) {
            ThreadState.firstLookAtClock(Raw.nanoTime());
        }
        long start = Math.max(Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_CLOCK), earlierSecond());
        return start + Raw.nanoTime() - ThreadState.firstLookAtClock();
    }

    /** The host tells the time only to a kernel that reads this field, so its value must be used. */
    @Alias("java/time/Clock.OFFSET_SEED:J")
    private static native long earlierSecond();
}
