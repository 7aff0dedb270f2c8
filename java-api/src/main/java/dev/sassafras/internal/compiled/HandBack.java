package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.ArrayUse;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.FieldUse;
import dev.sassafras.internal.jni.Slot;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.link.LinkedKernel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The indices of one launch that need the JVM. An attempt in which any more turn up leaves no trace, and the next runs
 * without them. Once the rest has been stored, the JVM runs them in place.
 */
final class HandBack {
    private static final String STRICT_PROPERTY = "sassafras.strict";

    /** The JVM runs the whole launch if an attempt without so many sets of indices still finds more. */
    private static final int MOST_RERUNS = 2;

    private static final String UNKNOWN_TYPE = "the kernel has no code for an object's class";

    private final Launch launch;
    private final Map<String, Long> causes = new TreeMap<>();
    private BitSet indices = new BitSet();
    private DeviceException firstCause;
    private int reruns;
    private boolean isWhole;

    /** Of the counts and the bitmap, for the running attempt. */
    private long block;

    HandBack(Launch launch) {
        this.launch = launch;
    }

    static boolean isForbidden(Launch launch, LinkedKernel kernel) {
        return launch instanceof GridLaunch || kernel.compiled().strict() || Boolean.getBoolean(STRICT_PROPERTY);
    }

    /** One index might wait for another that is left out, if they share a volatile or an atomic. */
    static boolean canLeaveOut(Launch launch, LinkedKernel linked) {
        CompiledKernel kernel = linked.compiled();
        int sharing = 0;
        for (FieldUse field : kernel.fields()) {
            sharing |= field.sharing();
        }
        for (ArrayUse use : kernel.arrayUses()) {
            sharing |= use.sharing();
        }
        for (Slot slot : kernel.slots()) {
            sharing |= slot instanceof Slot.StaticSlot named ? named.field().sharing() : 0;
        }
        return launch instanceof Loop && (sharing & (Abi.SHARING_GUARDED | Abi.SHARING_UPDATE)) == 0;
    }

    /** Queues the bitmap for an attempt, and returns its address. */
    long send(LaunchResources resources, LinkedKernel kernel) {
        long[] known = indices.toLongArray();
        long bytes = countBytes(kernel) + bitmapBytes();
        block = resources.allocate(bytes);
        resources.stream().zero(block, bytes);
        if (known.length > 0) {
            resources.stream().uploadArray(block + countBytes(kernel), known);
        }
        return block + countBytes(kernel);
    }

    /** The counts and the bitmap after an attempt. */
    long[] fetch(LaunchResources resources, LinkedKernel kernel) {
        long[] words = new long[(int) ((countBytes(kernel) + bitmapBytes()) / Long.BYTES)];
        resources.stream().downloadArray(words, block);
        return words;
    }

    /** Takes note of an attempt that some indices have ended. */
    void add(Verdict.Trapped trapped, LinkedKernel kernel) {
        firstCause = firstCause != null ? firstCause : trapped.cause();
        long[] words = trapped.words();
        if (!canLeaveOut(launch, kernel) || words != null && reruns++ == MOST_RERUNS) {
            takeAll(trapped.cause());
        } else if (words != null) {
            List<String> messages = kernel.compiled().messages();
            for (int word = 0; word <= messages.size(); word++) {
                int message = messages.size() - 1 - word;
                if (words[word] > 0) {
                    causes.merge(message < 0 ? UNKNOWN_TYPE : messages.get(message), words[word], Long::sum);
                }
            }
            indices = BitSet.valueOf(Arrays.copyOfRange(words, messages.size() + 1, words.length));
            isWhole = indices.cardinality() == launch.size();
        }
    }

    void takeAll(DeviceException cause) {
        firstCause = firstCause != null ? firstCause : cause;
        isWhole = true;
        causes.clear();
        causes.put(cause.getMessage(), (long) launch.size());
    }

    /** Whether nothing is left for the device. */
    boolean isWhole() {
        return isWhole;
    }

    boolean isEmpty() {
        return causes.isEmpty();
    }

    /** Runs those below an index. The launch must hold nothing. */
    void runOnJvm(CompiledBackend device, LoadedKernel kernel, int end, Deadline deadline, Measurements figures) {
        if (!kernel.hasWarned.getAndSet(true)) {
            String message = "The JVM runs some indices of the kernel " + kernel.name() + ", not " + device.name()
                    + ". " + STRICT_PROPERTY + "=true makes that an error";
            System.getLogger("dev.sassafras").log(System.Logger.Level.WARNING, message, firstCause);
        }
        long start = System.nanoTime();
        int[] some = isWhole
                ? null
                : indices.stream().takeWhile(index -> index < end).toArray();
        if (some == null || some.length > 0) {
            device.plans.kept.heap.whileOnHost(() -> device.jvm.execute(launch, some, deadline));
        }
        figures.handedBack = Collections.unmodifiableMap(causes);
        figures.totalNanos += System.nanoTime() - start;
    }

    private long bitmapBytes() {
        return ((launch.size() - 1) / Long.SIZE + 1L) * Long.BYTES;
    }

    private static long countBytes(LinkedKernel kernel) {
        return (kernel.compiled().messages().size() + 1L) * Long.BYTES;
    }
}
