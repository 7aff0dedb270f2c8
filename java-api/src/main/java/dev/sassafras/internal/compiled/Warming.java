package dev.sassafras.internal.compiled;

import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Remainder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The indices of a loop that the JVM runs before the device's. When many need it, a library may only be filling a cache
 * by reflection, or setting itself up. Rounds go on while each spares the JVM many more indices than it ran.
 */
final class Warming {
    private static final int FIRST_ROUND = 8;
    private static final int GROWTH = 4;
    private static final int MOST_ROUNDS = 4;
    /** A round takes at most one of so many indices that need the JVM, and must spare so many for each. */
    private static final int LEAST_GAIN = 4;
    /** Fewer than one index of so many are not worth another attempt. */
    private static final int RARE = 200;

    final BitSet done = new BitSet();
    final Map<String, Long> causes = new HashMap<>();
    /** Null unless one has thrown. */
    Verdict.Failed failure;

    boolean isVain;

    private final Launch launch;
    private int rounds;
    private boolean isBlind;
    private int nextSize = FIRST_ROUND;
    /** The last round was worth its cost if no more indices than this still need the JVM. */
    private int goal = Integer.MAX_VALUE;

    Warming(Launch launch) {
        this.launch = launch;
    }

    /**
     * @param leftOut how many indices the device does not run, with those that are done
     * @param areAll false if there may be others, as when the attempt ended at one that fills a cache under a lock
     */
    boolean pays(int leftOut, boolean areAll, HandBackHistory history) {
        int needy = leftOut - done.cardinality();
        isBlind = !areAll;
        isVain |= failure == null && (isBlind ? rounds == MOST_ROUNDS : rounds == 1 && needy > goal);
        return launch instanceof Loop
                && history.mayWarm()
                && failure == null
                && rounds < MOST_ROUNDS
                && (isBlind ? launch.size() : needy) > 2 * LEAST_GAIN * nextSize
                && (isBlind || needy <= goal && needy > launch.size() / RARE);
    }

    void run(BitSet leftOut, String cause, Consumer<Remainder> jvm) {
        // Where few are known, the first ones of the launch stand in for the rest.
        int[] indices = IntStream.concat(leftOut.stream(), IntStream.range(0, launch.size()))
                .filter(index -> !done.get(index))
                .distinct()
                .limit(nextSize)
                .sorted()
                .toArray();
        goal = isBlind ? Integer.MAX_VALUE : leftOut.cardinality() - done.cardinality() - LEAST_GAIN * nextSize;
        nextSize *= GROWTH;
        rounds++;
        for (int index : indices) {
            done.set(index);
            causes.merge(cause, 1L, Long::sum);
            try {
                jvm.accept(Remainder.of(index));
            } catch (Throwable thrown) {
                failure = new Verdict.Failed(thrown, index);
                return;
            }
            if (launch instanceof Loop.Mapping mapping) {
                mapping.mapped().setAside(index);
            }
        }
    }
}
