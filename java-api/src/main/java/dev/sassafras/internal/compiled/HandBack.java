package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.launch.Remainder;
import dev.sassafras.internal.link.LinkedKernel;
import java.util.BitSet;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The parts of one launch that need the JVM: a loop's indices, or stretches of a reduction's terms. The device leaves them
 * out, and once its work has been stored, the JVM runs them in place.
 */
final class HandBack {
    private static final String STRICT_PROPERTY = "sassafras.strict";

    /** The JVM runs the whole launch if an attempt without so many sets of parts still finds more. */
    private static final int MOST_RERUNS = 2;
    /** The logarithm of the most stretches. The JVM combines their totals. */
    private static final int STRETCHES_SHIFT = 16;

    /** What the device runs. A reduction gives the total of each stretch. */
    final Launch inParts;
    /** The logarithm of the indices in a part. */
    final int shift;

    private final CompiledBackend device;
    private final Launch launch;
    private final int partCount;
    private final JvmShare jvm;
    private final Warming warming;
    /** Of the parts that are still to run. */
    private final Map<String, Long> causes = new TreeMap<>();

    private BitSet leftOut = new BitSet();
    private DeviceException firstCause;
    private int reruns;
    private boolean isWhole;

    HandBack(CompiledBackend device, Launch launch) {
        this.device = device;
        this.launch = launch;
        this.jvm = new JvmShare(device, launch);
        this.warming = new Warming(launch);
        this.shift = launch instanceof Reduction tree
                ? tree.shift(Reduction.stretchShift(launch.size(), STRETCHES_SHIFT))
                : 0;
        this.partCount = Reduction.stretches(launch.size(), shift);
        this.inParts = launch instanceof Reduction tree ? tree.withNodes(partCount) : launch;
    }

    static boolean isForbidden(Launch launch, LinkedKernel kernel) {
        return launch instanceof GridLaunch || kernel.compiled().strict() || Boolean.getBoolean(STRICT_PROPERTY);
    }

    TrapNotes send(Run run) {
        return new TrapNotes(run, partCount, leftOut);
    }

    /** Takes note of an attempt that some indices have ended. */
    void add(Verdict.Trapped trapped) {
        firstCause = firstCause != null ? firstCause : trapped.cause();
        TrapNotes.Findings found = trapped.findings();
        if (!(launch instanceof Loop || launch instanceof Reduction) || found != null && reruns++ == MOST_RERUNS) {
            takeAll(trapped.cause());
        } else if (found != null) {
            found.causes().forEach((cause, parts) -> causes.merge(cause, parts << shift, Long::sum));
            leftOut = found.parts();
            isWhole = leftOut.cardinality() == partCount;
        }
    }

    /** Whether the JVM should run a few of the parts now, and the device try the others again. */
    boolean wantsWarming(Verdict.Trapped trapped, HandBackHistory history) {
        // If a rerun finds others, then each that is left out may let another take its place, as to log only once.
        return trapped.findings() != null
                && warming.pays(leftOut.cardinality(), trapped.findings().areAll() && reruns < MOST_RERUNS, history);
    }

    /** The launch must hold nothing. */
    void warm(LoadedKernel kernel, Deadline deadline) {
        warn(kernel);
        String cause =
                Collections.max(causes.entrySet(), Map.Entry.comparingByValue()).getKey();
        jvm.withKeptData(() -> warming.run(leftOut, cause, rest -> jvm.run(rest, deadline)));
        leftOut = (BitSet) warming.done.clone();
        causes.clear();
        reruns = 0;
        isWhole = false;
    }

    /** A reduction whose stretches all ran has found that only the combiner needs the JVM. */
    boolean isLeftToCombiner() {
        return launch instanceof Reduction && leftOut.isEmpty();
    }

    /** @param cause null for the one that was met first */
    void takeAll(DeviceException cause) {
        firstCause = firstCause != null ? firstCause : cause;
        isWhole = true;
        causes.clear();
        causes.put(
                (cause != null ? cause : firstCause).getMessage(), (long) launch.size() - warming.done.cardinality());
    }

    /** Whether nothing is left for the device. */
    boolean isWhole() {
        return isWhole;
    }

    boolean leavesOutAny() {
        return !leftOut.isEmpty();
    }

    /**
     * Runs the parts that are left, or those below the device's failure. The launch must hold nothing.
     *
     * @param failure null if the device's work has been stored
     */
    void finish(LoadedKernel kernel, Verdict.Failed failure, Deadline deadline, Measurements figures) {
        kernel.handBacks.isExpected = launch instanceof Loop && !causes.isEmpty();
        kernel.handBacks.noteWarming(warming.isVain, !warming.done.isEmpty());
        int end = failure == null ? launch.size() : failure.index();
        boolean hasFailedEarly = warming.failure != null && warming.failure.index() < end;
        end = hasFailedEarly ? warming.failure.index() : end;
        long start = System.nanoTime();
        if (!causes.isEmpty()) {
            warn(kernel);
            Remainder rest = isWhole && warming.done.isEmpty() ? null : remainder(end, failure == null);
            if (rest == null || rest.parts().length > 0) {
                jvm.withKeptData(() -> jvm.run(rest, deadline));
            }
        }
        if (hasFailedEarly) {
            throw Throwables.rethrow(warming.failure.thrown());
        }
        long nanos = System.nanoTime() - start;
        if (isWhole) {
            kernel.handBacks.jvmNanosAnIndex = (double) nanos / launch.size();
        }
        warming.causes.forEach((cause, count) -> causes.merge(cause, count, Long::sum));
        figures.handedBack = Collections.unmodifiableMap(causes);
        figures.totalNanos += nanos;
    }

    private Remainder remainder(int end, boolean isStored) {
        int[] parts = (isWhole ? IntStream.range(0, partCount) : leftOut.stream())
                .takeWhile(part -> part << shift < end)
                .filter(part -> !warming.done.get(part))
                .toArray();
        return new Remainder(parts, shift, launch instanceof Reduction && isStored ? inParts.results() : null);
    }

    private void warn(LoadedKernel kernel) {
        if (!kernel.handBacks.hasWarned.getAndSet(true)) {
            String message = "The JVM runs some indices of the kernel " + kernel.name() + ", not " + device.name()
                    + ". " + STRICT_PROPERTY + "=true makes that an error";
            System.getLogger("dev.sassafras").log(System.Logger.Level.WARNING, message, firstCause);
        }
    }
}
