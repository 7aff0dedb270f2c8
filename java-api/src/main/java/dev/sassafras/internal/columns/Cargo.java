package dev.sassafras.internal.columns;

import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.Role;
import dev.sassafras.internal.launch.Arguments;
import dev.sassafras.internal.launch.Items;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.resident.Claims;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.walk.Placed;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.locks.Lock;

/**
 * The items and the results of one launch, from before its walk to its commit. Either may be left to the walk, and
 * then what concerns it here does nothing.
 *
 * <p>It takes for granted that the items are reached once each, and that later pieces are like the first. Where that
 * turns out to be wrong, the launch starts again, and this remembers why.
 */
public final class Cargo implements Arguments {
    /** Beyond these, and a part of the number of items, the walk would do most of the work anyway. */
    private static final int SHARED_OBJECTS = 2048;

    private static final int ITEMS_FOR_SHARED_OBJECT = 16;
    private static final int MOST_TRIES = 4;

    /** A slower kernel would lose more at the end of each piece than the host's work can gain. */
    private static final double MOST_NANOS_IN_PIECES = 25;

    /** After columns have not paid, so many of the kernel's launches go without. */
    static final int PAUSE = 15;

    private final Launch launch;
    private final TransferPlan plan;
    private final History history;
    private final Partition pieces;
    private Set<Object> repeats = Set.of();
    private StagedGraph staged;
    private int tries;
    private boolean hasRun;

    /** Each is null if it is left to the walk. */
    private ItemColumns items;

    private ResultColumn results;

    /** Whether no index can reach an object that another has made. */
    private boolean areApart;

    /** What a kernel's launches on one device have learnt. A race at worst costs time. */
    public static final class History {
        private final boolean takesItems;
        private final Passage.Rules[] rules;
        private final ResultColumn.Guess results;
        private volatile boolean gathersAllFirst;
        private volatile int pause;

        public History(TransferPlan plan) {
            this.takesItems = Arrays.stream(plan.roots)
                    .anyMatch(root -> root instanceof Root.Argument argument && holdsItems(argument.role()));
            this.results = new ResultColumn.Guess(plan);
            this.rules = new Passage.Rules[] {new Passage.Rules(plan, false), new Passage.Rules(plan, true)};
        }
    }

    /** The launch must start again from {@link #gather}. It has left no trace. Users never see it. */
    public static final class Regather extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Regather() {
            super(null, null, false, false);
        }
    }

    /** Runs some rows, does the other work once they are queued, and returns whether they have succeeded. */
    public interface Kernel {
        boolean run(Span rows, Runnable gathering, Runnable making);
    }

    public Cargo(Launch launch, TransferPlan plan, History history) {
        this.launch = launch;
        this.plan = plan;
        this.history = history;
        this.pieces = launch.items() != null || launch instanceof Loop.Mapping ? Partition.of(launch.size()) : null;
    }

    static boolean holdsItems(Role role) {
        return role == Role.ITEMS || role == Role.JOBS;
    }

    /** Call this before each walk of a launch that no other device takes part in. */
    public void gather(LaunchMemory memory, KeptHeap heap) {
        Items list = launch.items();
        items = null;
        hasRun = false;
        results = launch instanceof Loop.Mapping map
                ? new ResultColumn(map.mapped(), memory, pieces, history.results)
                : null;
        if (list == null || !history.takesItems || tries == MOST_TRIES) {
            return;
        } else if (!heap.isEmpty() && heap.lists.beginsWithKeptItem(list.list())) {
            return;
        } else if (history.pause > 0) {
            history.pause--;
            tries = MOST_TRIES;
            return;
        }
        KeptHeap kept = heap.isEmpty() ? null : heap;
        Lock structure = heap.structure.readLock();
        Claims.lockForLaunch(structure);
        try {
            Passage.Rules rules = history.rules[kept == null ? 0 : 1];
            items = new ItemColumns(list, new Gathering(plan, rules, kept, memory, limit(), repeats), memory, pieces);
            items.gatherNext();
            // An attempt on kept data is not free to undo.
            if (items.needsCheck() || kept != null || history.gathersAllFirst) {
                items.gatherAll();
            }
        } catch (SharedObjects.TooMany e) {
            throw giveUp();
        } finally {
            structure.unlock();
        }
    }

    @Override
    public Object argument(Role role) {
        Placed placed = holdsItems(role) ? items : role == Role.RESULTS ? results : null;
        return placed != null ? placed : launch.argument(role);
    }

    /** Call this once the graph is staged. Its memory serves from now on, and must have taken over the earlier. */
    public void link(StagedGraph staged) {
        this.staged = staged;
        if (isEmpty()) {
            return;
        } else if (results != null) {
            results.moveTo(staged.memory);
        }
        areApart = !staged.takesReferences() && (items == null || !items.takesReferences());
        if (items == null) {
            return;
        } else if (staged.graph.reach != null && !items.isGathered()) {
            throw gatherAllFirst();
        }
        items.link(staged);
        Set<Object> found = items.findRepeats(staged);
        if (found == null || found.size() + repeats.size() > limit()) {
            throw giveUp();
        } else if (!found.isEmpty()) {
            Mechanism.REPEATS.fire();
            found.addAll(repeats);
            repeats = found;
            tries++;
            throw new Regather();
        }
    }

    public boolean isEmpty() {
        return items == null && results == null;
    }

    /** Whether the host has work for the time in which a kernel runs. */
    public boolean hasPieces() {
        return !isEmpty()
                && pieces.count() > 1
                && (results != null && areApart || items != null && !items.isGathered());
    }

    /** @param leavesGaps whether a result that no index has stored may be read, as by the collector */
    public void beginAttempt(boolean leavesGaps) {
        if (items != null && hasRun) {
            items.restore();
        }
        if (results != null) {
            results.beginAttempt(leavesGaps);
        }
        hasRun = true;
    }

    /** Queues the items that these rows need, and those before. */
    public void bring(Span rows) {
        try {
            if (items != null && !items.bring(rows.end())) {
                throw gatherAllFirst();
            }
        } catch (SharedObjects.TooMany e) {
            throw giveUp();
        }
    }

    /**
     * Runs a loop whose heap frees nothing. While the device runs a piece, the host gathers the next, and makes the
     * results of an earlier one.
     *
     * @param nanosAnIndex what the kernel is expected to take, or 0
     */
    public void run(Kernel kernel, Outcome outcome, boolean mayBeCut, double nanosAnIndex) {
        // The processor's kernels need the same cores. Finding a host's object spoils the staged copy's locks.
        boolean pays =
                !staged.memory.isHosts() && nanosAnIndex <= MOST_NANOS_IN_PIECES || TestSwitches.alwaysOverlaps();
        boolean isCut =
                mayBeCut && pays && hasPieces() && !plan.kernel.compiled().usesMonitors();
        ResultColumn early = areApart ? results : null;
        Arrivals arrivals = isCut ? new Arrivals(staged, 0, 0) : null;
        long start = Raw.getLong(null, staged.staging + Abi.LAUNCH_HEAP_CURSOR);
        Span heap = new Span(start, Raw.getLong(null, staged.staging + Abi.LAUNCH_HEAP_LIMIT));
        for (int piece = 0; piece < (isCut ? pieces.count() : 1); piece++) {
            Span rows = isCut ? pieces.rowsOf(piece) : launch.rows();
            bring(rows);
            if (!kernel.run(
                    rows,
                    this::gatherAhead,
                    early == null ? () -> {} : () -> early.whileRunning(rows, heap, arrivals))) {
                return;
            } else if (early != null) {
                Span stretch = new Span(start, outcome.getLong(Abi.LAUNCH_HEAP_CURSOR));
                early.afterRunning(rows, stretch);
                start = stretch.end();
            }
        }
    }

    /** Makes all the new objects. It changes none that the host had before. */
    public void prepare(Arrivals arrivals) {
        if (results != null) {
            results.makeRest(arrivals, areApart);
        }
        if (items != null) {
            items.prepare(arrivals);
        }
    }

    public void store() {
        if (items != null) {
            items.store();
        }
    }

    public long bytesUploaded() {
        return items == null ? 0 : items.bytesUploaded();
    }

    public long bytesDownloaded() {
        return (items == null ? 0 : items.bytesDownloaded()) + (results == null ? 0 : results.bytesDownloaded());
    }

    private void gatherAhead() {
        try {
            if (items != null) {
                items.gatherNext();
            }
        } catch (SharedObjects.TooMany e) {
            // A kernel is running. Bringing the piece meets this again.
        }
    }

    private int limit() {
        return SHARED_OBJECTS + pieces.rows() / ITEMS_FOR_SHARED_OBJECT;
    }

    private Regather gatherAllFirst() {
        history.gathersAllFirst = true;
        return new Regather();
    }

    private Regather giveUp() {
        history.pause = PAUSE;
        tries = MOST_TRIES;
        return new Regather();
    }
}
