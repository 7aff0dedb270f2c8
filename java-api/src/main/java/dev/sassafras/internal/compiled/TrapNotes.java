package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.link.KernelFinder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The {@code HAND_BACK_} words of one attempt: which parts it leaves out, and which others turn out to need the JVM. */
final class TrapNotes {
    private static final String UNKNOWN_TYPE = "the kernel has no code for an object's class; "
            + (KernelFinder.hasCompiler() ? "" : "put sassafras.jar, which compiles at launch, on the class path, or ")
            + "if that is a proxy, pass the object behind it";

    /** Of the words. The counts lie below. */
    final long address;

    private final DeviceStream stream;
    private final List<String> messages;
    private final int countWords;
    private final int words;
    /** Of the staging memory that they come back to. */
    private final long copy;

    /**
     * @param parts those that were left out, and the new ones
     * @param causes how many new ones met each
     * @param areAll whether the other parts have run to their end
     * @param areTraceless whether they have also ended as they would have without the new ones
     */
    record Findings(BitSet parts, Map<String, Long> causes, boolean areAll, boolean areTraceless) {}

    /** Queues them for an attempt. */
    TrapNotes(Run run, int parts, BitSet leftOut) {
        this.stream = run.resources.stream();
        this.messages = run.plan.kernel.linked.compiled().messages();
        this.countWords = messages.size() + 1;
        this.words = countWords + Abi.HAND_BACK_BITMAP / Long.BYTES + (parts - 1) / Long.SIZE + 1;
        long block = run.resources.allocate((long) words * Long.BYTES);
        this.address = block + (long) countWords * Long.BYTES;
        this.copy = run.resources.allocateStaging((long) words * Long.BYTES);
        stream.zero(block, (long) words * Long.BYTES);
        long threadsShift = Integer.numberOfTrailingZeros(run.passes.threadsTogether());
        if (threadsShift != 0) {
            stream.uploadArray(address + Abi.HAND_BACK_THREADS_SHIFT, new long[] {threadsShift});
        }
        if (!leftOut.isEmpty()) {
            stream.uploadArray(address + Abi.HAND_BACK_BITMAP, leftOut.toLongArray());
        }
        Raw.putInt(null, stream.signals() + Abi.SIGNAL_ALARM, 0);
    }

    /** Call this wherever the launch block is fetched, before that. */
    void queueDownload() {
        stream.download(copy, address - (long) countWords * Long.BYTES, (long) words * Long.BYTES);
    }

    Findings read(Outcome outcome) {
        long[] all = new long[words];
        Arrays.setAll(all, word -> Raw.getLong(null, copy + (long) word * Long.BYTES));
        Map<String, Long> causes = new HashMap<>();
        long count = 0;
        for (int word = 0; word < countWords; word++) {
            int message = messages.size() - 1 - word;
            if (all[word] > 0) {
                causes.merge(message < 0 ? UNKNOWN_TYPE : messages.get(message), all[word], Long::sum);
                count += all[word];
            }
        }
        BitSet parts = BitSet.valueOf(Arrays.copyOfRange(all, countWords + Abi.HAND_BACK_BITMAP / Long.BYTES, words));
        boolean areAll = outcome.getInt(Abi.LAUNCH_RERUN) == 0;
        return new Findings(
                parts, causes, areAll, areAll && all[countWords + Abi.HAND_BACK_TRACELESS / Long.BYTES] == count);
    }
}
