package dev.sassafras.internal.stage;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.jni.Role;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.walk.HostGraph;
import java.util.List;

/** What the device has of a small staged graph, so that a launch which stages the same again sends nothing. */
public final class SentBlock {
    /** Beyond this, comparing would take as long as sending. */
    private static final int MOST_BYTES = 16 << 10;

    private final StagedGraph staged;
    /** Null if the block is too large. */
    private final long[] words;
    /** The offsets of the kernel object, if the code only takes parameters from it. */
    private final long ignoredStart;

    private final long ignoredEnd;
    private boolean isKnown;

    public SentBlock(StagedGraph staged, List<Parameter> parameters) {
        Placement placement = staged.placement;
        boolean isSmall = placement.stagedBytes <= MOST_BYTES && placement.largeArrays.isEmpty();
        int subject = isSmall ? unfetchedSubject(staged.graph, parameters) : 0;
        this.staged = staged;
        this.words = isSmall ? new long[(int) placement.stagedBytes / Long.BYTES] : null;
        this.ignoredStart = subject == 0 ? 0 : placement.offset(subject);
        this.ignoredEnd = subject == 0 ? 0 : ignoredStart + staged.graph.type(subject).bytes;
    }

    /** Returns whether the device must have what is staged, and takes it to have that from now on. */
    public boolean takeChanges() {
        boolean hasChanged = !isKnown;
        for (int word = Abi.LAUNCH_NUMBER_SYMBOLS / Long.BYTES; words != null && word < words.length; word++) {
            long at = (long) word * Long.BYTES;
            long bits = Raw.getLong(null, staged.staging + at);
            hasChanged |= bits != words[word] && (at < ignoredStart || at >= ignoredEnd);
            words[word] = bits;
        }
        isKnown = words != null;
        return hasChanged;
    }

    /** Call this if anything else changes the device's block. */
    public void forget() {
        isKnown = false;
    }

    /** Returns 0 if the code may come by the kernel object's address. */
    private static int unfetchedSubject(HostGraph graph, List<Parameter> parameters) {
        int subject = 0;
        for (int slot = 0; slot < graph.plan.roots.length; slot++) {
            if (graph.plan.roots[slot] instanceof Root.Argument argument && argument.role() == Role.KERNEL) {
                subject = graph.rootEntries[slot];
            }
        }
        if (subject == 0
                || graph.isKept(subject)
                || graph.plan.kernel.compiled().footprint().fetchesSubject()) {
            return 0;
        }
        int references = 0;
        for (int root : graph.rootEntries) {
            references += root == subject ? 1 : 0;
        }
        for (int entry = 1; entry < graph.size(); entry++) {
            for (int i = 0; i < graph.edgeCount(entry); i++) {
                references += graph.edge(graph.firstEdge(entry), i) == subject ? 1 : 0;
            }
        }
        for (Parameter parameter : parameters) {
            references += graph.rootEntries[parameter.slot()] == subject && parameter.fields().length == 0 ? 1 : 0;
        }
        return references > 1 ? 0 : subject;
    }
}
