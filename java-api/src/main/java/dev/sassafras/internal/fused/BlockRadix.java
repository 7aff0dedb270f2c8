package dev.sassafras.internal.fused;

import dev.sassafras.Atomics;
import dev.sassafras.Gpu;
import dev.sassafras.Kernel;
import dev.sassafras.Shared;
import dev.sassafras.Warp;

/** The kernels of a {@link Digit} whose workers are blocks, with a thread for each value of the digit. */
public final class BlockRadix {
    public static final int THREADS = Digit.VALUES;

    private static final int KEYS_A_THREAD = 16;

    /** A block takes its stretch in tiles of so many keys. */
    public static final int TILE = THREADS * KEYS_A_THREAD;

    private static final int WARPS = THREADS / Warp.SIZE;

    private BlockRadix() {}

    /** Waits for the warp's other lanes, whose stores are then seen. Compiled code has another form of it. */
    static void meetLanes() {
        Warp.ballot(true);
    }

    @Unchecked
    public static final class Count extends Fused implements Kernel {
        private final Digit digit;

        public Count(Digit digit) {
            this.digit = digit;
        }

        @Override
        public void gpuMethod() {
            int[] counts = Shared.ints(Digit.VALUES);
            int thread = Gpu.threadIdxX();
            int block = Gpu.blockIdxX();
            int first = block * digit.stretch();
            for (int left = digit.lengthOf(block); left > 0; left -= TILE, first += TILE) {
                int[] keys = new int[KEYS_A_THREAD];
                for (int k = 0; k < KEYS_A_THREAD; k++) {
                    keys[k] = digit.keys().getInt(first + Math.min(k * THREADS + thread, left - 1));
                }
                for (int k = 0; k < KEYS_A_THREAD; k++) {
                    if (k * THREADS + thread < left) {
                        Atomics.add(counts, digit.of(keys[k]), 1);
                    }
                }
            }
            Gpu.barrier();
            digit.counts().levels().setInt(thread * digit.workers() + block, counts[thread]);
        }
    }

    /** Sorts each tile in shared memory, so that keys with one digit go out together. */
    @Unchecked
    public static final class Place extends Fused implements Kernel {
        private final Digit digit;

        public Place(Digit digit) {
            this.digit = digit;
        }

        @Override
        public void gpuMethod() {
            int[] counts = Shared.ints(WARPS * Digit.VALUES);
            int[] offsets = Shared.ints(Digit.VALUES);
            int[] tile = Shared.ints(TILE);
            int[] values = Shared.ints(TILE);
            int thread = Gpu.threadIdxX();
            int block = Gpu.blockIdxX();
            int warp = thread >> 5;
            int ownCounts = warp * Digit.VALUES;
            // A warp takes consecutive keys, row by row.
            int own = warp * (Warp.SIZE * KEYS_A_THREAD) + Warp.lane();
            int next = digit.counts() == null ? 0 : digit.counts().before(thread * digit.workers() + block);
            int first = block * digit.stretch();
            for (int left = digit.lengthOf(block); left > 0; left -= TILE, first += TILE) {
                int[] keys = new int[KEYS_A_THREAD];
                int[] places = new int[KEYS_A_THREAD];
                int beyond = left - 1 - own;
                for (int k = 0; k < KEYS_A_THREAD; k++) {
                    // What pads the last tile comes last in it.
                    keys[k] = digit.keys().getInt(first + own + Math.min(k * Warp.SIZE, beyond));
                    keys[k] = k * Warp.SIZE > beyond ? -1 : keys[k];
                }
                for (int other = 0; other < WARPS; other++) {
                    counts[other * Digit.VALUES + thread] = 0;
                }
                Gpu.barrier();
                for (int k = 0; k < KEYS_A_THREAD; k++) {
                    places[k] = rank(counts, ownCounts, digit.of(keys[k]));
                }
                Gpu.barrier();

                int total = 0;
                for (int other = 0; other < WARPS; other++) {
                    total += counts[other * Digit.VALUES + thread];
                }
                int start = sumBefore(total);
                offsets[thread] = digit.counts() == null ? 0 : next - start;
                next += total;
                for (int other = 0; other < WARPS; other++) {
                    int count = counts[other * Digit.VALUES + thread];
                    counts[other * Digit.VALUES + thread] = start;
                    start += count;
                }
                Gpu.barrier();

                for (int k = 0; k < KEYS_A_THREAD; k++) {
                    places[k] += counts[ownCounts + digit.of(keys[k])];
                    tile[places[k]] = keys[k];
                }
                if (digit.values() != null) {
                    for (int k = 0; k < KEYS_A_THREAD; k++) {
                        keys[k] = digit.values().getInt(first + own + Math.min(k * Warp.SIZE, beyond));
                    }
                    for (int k = 0; k < KEYS_A_THREAD; k++) {
                        values[places[k]] = keys[k];
                    }
                }
                Gpu.barrier();
                for (int place = thread, end = Math.min(left, TILE); place < end; place += THREADS) {
                    int target = offsets[digit.of(tile[place])] + place;
                    digit.sortedKeys().setInt(target, tile[place]);
                    if (digit.values() != null) {
                        digit.sortedValues().setInt(target, values[place]);
                    }
                }
            }
        }

        /** Counts a row of a warp's digits, and returns how many like this lane's came before it. */
        private static int rank(int[] counts, int ownCounts, int value) {
            // For each digit, the lanes that have it in this row. That takes a third of the instructions of eight
            // ballots.
            int[] lanes = Shared.ints(WARPS * Digit.VALUES);
            int slot = ownCounts + value;
            Atomics.or(lanes, slot, 1 << Warp.lane());
            meetLanes();
            int peers = lanes[slot];
            int rank = counts[slot] + Integer.bitCount(peers & (1 << Warp.lane()) - 1);
            meetLanes();
            if (peers >>> Warp.lane() == 1) {
                lanes[slot] = 0;
                counts[slot] = rank + 1;
            }
            meetLanes();
            return rank;
        }

        /** The sum of the values of the block's lower threads. */
        private static int sumBefore(int value) {
            int[] ofWarps = Shared.ints(WARPS);
            int warp = Gpu.threadIdxX() >> 5;
            int sum = value;
            for (int step = 0; step < 5; step++) {
                int lower = Warp.shuffleUp(sum, 1 << step);
                sum += Warp.lane() >= 1 << step ? lower : 0;
            }
            if (Warp.lane() == Warp.SIZE - 1) {
                ofWarps[warp] = sum;
            }
            Gpu.barrier();
            for (int other = 0; other < WARPS; other++) {
                sum += other < warp ? ofWarps[other] : 0;
            }
            return sum - value;
        }
    }
}
