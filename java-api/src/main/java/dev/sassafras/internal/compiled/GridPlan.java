package dev.sassafras.internal.compiled;

import dev.sassafras.Grid;
import dev.sassafras.internal.Grids;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.footprint.Formulas;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.BlockNeeds;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.GridLimits;
import dev.sassafras.internal.jni.Program;
import java.util.List;
import java.util.Map;

/**
 * How one launch's grid runs: the lengths and places of its shared arrays, and whether all blocks run at once.
 *
 * <p>A length that has no formula is guessed to be that of the last launch. A kernel that finds it wrong says so, and
 * is run again.
 */
final class GridPlan {
    private static final int UNPLANNED = -1;

    private final Grid grid;
    private final BlockNeeds needs;
    private final List<BlockNeeds.SizedArray> arrays;
    private final Map<Integer, Integer> lastLengths;
    private final long[] parameters;
    private final int[] lengths;
    private final boolean[] isRequested;
    private Program program;
    private GridLimits limits;
    private boolean mayRerun;

    /** The last lengths are by slot. */
    GridPlan(Grid grid, Program program, BlockNeeds needs, long[] parameters, Map<Integer, Integer> lastLengths) {
        this.grid = grid;
        this.program = program;
        this.needs = needs;
        this.arrays = needs.sizedArrays();
        this.lastLengths = lastLengths;
        this.parameters = parameters;
        this.lengths = new int[arrays.size()];
        this.isRequested = new boolean[lengths.length];
        int[] blockSize = {grid.threadsX(), grid.threadsY(), grid.threadsZ()};
        for (int i = 0; i < lengths.length; i++) {
            List<BlockNeeds.Term> formula = arrays.get(i).length();
            mayRerun |= formula.isEmpty();
            lengths[i] = formula.isEmpty()
                    ? lastLengths.getOrDefault(arrays.get(i).slot(), UNPLANNED)
                    : Math.max(UNPLANNED, Formulas.evaluate(formula, parameters, blockSize));
        }
        fit();
    }

    /** Whether an attempt may end by asking for another length. */
    boolean mayRerun() {
        return mayRerun;
    }

    /** Whether a launch with this grid and these parameters would be planned alike. */
    boolean serves(Grid other, long[] others) {
        for (int i = 0; i < lengths.length; i++) {
            List<BlockNeeds.Term> formula = arrays.get(i).length();
            for (int place = 0; place < formula.size(); place++) {
                BlockNeeds.Term term = formula.get(place);
                if (term.kind() == BlockNeeds.TermKind.PARAMETER && others[term.value()] != parameters[term.value()]) {
                    return false;
                }
            }
        }
        return !mayRerun && grid.equals(other);
    }

    int concurrentBlocks() {
        return limits.concurrentBlocks();
    }

    /** Code with a collector needs more registers, so fewer of its blocks may run at once. */
    void use(Program code) {
        if (code != program) {
            program = code;
            fit();
        }
    }

    int blockSize() {
        return Grids.blockSize(grid);
    }

    /** How many threads must run at once. */
    int threadsTogether() {
        return blockSize() * (isCooperative() ? Grids.blockCount(grid) : 1);
    }

    /** Completes the staged launch block. */
    void configure(long block) {
        Raw.putInt(null, block + Abi.LAUNCH_IS_COOPERATIVE, isCooperative() ? 1 : 0);
        for (int i = 0; i < lengths.length; i++) {
            long word = (long) lengths[i] << Integer.SIZE | bytesBefore(i) / Abi.SHARED_ALIGNMENT;
            Raw.putLong(null, block + Abi.LAUNCH_SLOTS + (long) arrays.get(i).slot() * Long.BYTES, word);
        }
    }

    void launch(DeviceStream stream, long block, long[] parameters, int stackBytes) {
        stream.launch(program, block, grid, (int) bytesBefore(lengths.length), isCooperative(), parameters, stackBytes);
    }

    void link(DeviceStream stream, int place, int distance, long block, long[] parameters) {
        stream.link(place, distance, program, block, grid, (int) bytesBefore(lengths.length), parameters);
    }

    /** Follows what an attempt asked for, or throws if that is impossible. */
    void revise(Outcome outcome) {
        int rerun = outcome.getInt(Abi.LAUNCH_RERUN);
        if ((rerun & Abi.RERUN_SHARED) != 0) {
            long request = outcome.getLong(Abi.LAUNCH_SHARED_REQUEST);
            int length = (int) (request >>> Integer.SIZE);
            int i = 0;
            while (arrays.get(i).slot() != (int) request) {
                i++;
            }
            if (isRequested[i]) {
                throw Grids.unequalLengths(lengths[i], length);
            }
            isRequested[i] = true;
            lengths[i] = length;
            fit();
            lastLengths.put(arrays.get(i).slot(), length);
        } else if ((rerun & Abi.RERUN_GRID) != 0) {
            throw Grids.tooManyForBarrier(grid, concurrentBlocks());
        } else {
            throw Grids.deadlock("some of a block's threads wait at its barrier, and others at the grid's barrier");
        }
    }

    /** A grid that is too large still runs, since it may never come to its barrier. */
    private boolean isCooperative() {
        return needs.cooperative() && Grids.blockCount(grid) <= concurrentBlocks();
    }

    /** If the arrays do not fit, only those that the kernel has asked for are kept: it may never make the others. */
    private void fit() {
        if (fits()) {
            return;
        }
        mayRerun = true;
        for (int i = 0; i < lengths.length; i++) {
            lengths[i] = isRequested[i] ? lengths[i] : UNPLANNED;
        }
        if (!fits()) {
            throw Grids.tooMuchShared(bytesBefore(lengths.length), limits.sharedBytes());
        }
    }

    private boolean fits() {
        long bytes = bytesBefore(lengths.length);
        limits = program.gridLimits(Grids.blockSize(grid), (int) Math.min(bytes, Integer.MAX_VALUE));
        return bytes <= limits.sharedBytes();
    }

    private long bytesBefore(int array) {
        long bytes = needs.fixedBytes();
        for (int i = 0; i < array; i++) {
            long elements = (long) Math.max(0, lengths[i]) * arrays.get(i).elementBytes();
            bytes += Abi.SHARED_DATA + elements + Abi.SHARED_ALIGNMENT - 1 & -Abi.SHARED_ALIGNMENT;
        }
        return bytes;
    }
}
