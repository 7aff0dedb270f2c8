package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.backend.Replay;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs recorded launches as {@link Chain}s where it can. They are first made one by one, which compiles their kernels,
 * initialises their classes and times them. The next replay forms the chains. If one no longer fits, all begins again.
 */
final class ChainedReplay extends Replay {
    /**
     * A longer kernel gains nothing, and on its own a GPU may specialise it. A short one may never look for a stop, so
     * this also bounds the time until a chain has ended.
     */
    private static final long LONG_NANOS = 2_000_000;

    private static final int MOST_PATIENCE = 256;

    private final CompiledBackend device;
    /** By the place of the first launch. */
    private final Map<Integer, Chain> chains = new HashMap<>();

    private final BitSet longKernels = new BitSet();
    /** So many replays are to succeed before chains are formed; negative once they have been. */
    private int replaysToWait = 1;
    /** It grows while chains end without having served twice, so that forming them costs little where they never last. */
    private int patience = 1;

    ChainedReplay(CompiledBackend device) {
        super(device);
        this.device = device;
    }

    @Override
    protected int runFrom(int place, Deadline deadline, Measurements figures) {
        Chain chain = chains.get(place);
        if (chain == null && replaysToWait == 0 && (chain = form(place)) != null) {
            chains.put(place, chain);
        }
        if (chain != null) {
            boolean hasRun = false;
            try {
                hasRun = chain.run(deadline, figures);
            } finally {
                if (!hasRun) {
                    beginAgain();
                }
            }
            if (hasRun) {
                return chain.length();
            }
        }
        long before = figures.kernelNanos;
        super.runFrom(place, deadline, figures);
        noteTime(place, figures.kernelNanos - before);
        return 1;
    }

    @Override
    protected void noteSuccess() {
        patience = replaysToWait < 0 ? 1 : patience;
        replaysToWait = Math.max(-1, replaysToWait - 1);
    }

    @Override
    protected void forget() {
        chains.values().forEach(Chain::close);
        chains.clear();
        replaysToWait = 1;
    }

    private Chain form(int place) {
        int end = Math.min(launches.size(), place + Chain.MOST_LINKS);
        int nextLong = longKernels.nextSetBit(place);
        return Chain.of(device, launches.subList(place, nextLong < 0 ? end : Math.min(end, nextLong)));
    }

    /** The processor looks for a stop between any two chunks of indices, and specialises nothing. */
    private void noteTime(int place, long nanos) {
        if (nanos > LONG_NANOS && device.info().computeCapability() != 0) {
            longKernels.set(place);
        } else if (nanos < LONG_NANOS / 2 && longKernels.get(place)) {
            longKernels.clear(place);
            if (replaysToWait <= 0) {
                beginAgain();
            }
        }
    }

    private void beginAgain() {
        forget();
        replaysToWait = patience;
        patience = Math.min(2 * patience, MOST_PATIENCE);
    }
}
