package dev.sassafras.internal.group;

import java.util.Arrays;

/**
 * What one kernel has taken, at about one size, on each device alone and split among all; and from that, which way its
 * next launch should go. A <i>way</i> is a device's number or {@link #split}. Costs are in nanoseconds an index. Not
 * thread-safe.
 */
final class Costs {
    private static final double UNKNOWN = Double.POSITIVE_INFINITY;
    /** The first launch in each way pays for pools and for the JIT, so one that came near the best gets another. */
    private static final double NEAR = 1.4;
    /** Devices that work together slow each other, so one is tried alone even if it then seemed this much worse. */
    private static final double WORTH_A_TRIAL = 3;
    /** Splitting is not tried again if all other devices together add no more than this to the fastest. */
    private static final double NEGLIGIBLE = 0.04;

    private static final double SHORTEST_TRIAL_NANOS = 10e6;
    private static final int REVIEW_PERIOD = 32;

    final int split;
    /** In indices a nanosecond, when it was last split; or 0. */
    final double[] speeds;
    /** Why it could not be split when that was last tried, or null. */
    String obstacle;

    private final double[] costs;
    private final double[] latest;
    private final int[] samples;
    private boolean isProofCheap;
    private int launches;

    Costs(int devices) {
        this.split = devices;
        this.speeds = new double[devices];
        this.costs = new double[devices + 1];
        this.latest = new double[devices + 1];
        this.samples = new int[devices + 1];
        Arrays.fill(costs, UNKNOWN);
        Arrays.fill(latest, UNKNOWN);
    }

    /** Chooses for a launch that has all devices to itself. */
    int choose(int size) {
        launches++;
        int best = best(obstacle == null ? split + 1 : split);
        if (obstacle == null && samples[split] == 0) {
            return split;
        }
        int fastest = fastestInSplit();
        double others = Arrays.stream(speeds).sum() - speeds[fastest];
        if (obstacle == null && samples[split] == 1 && others > NEGLIGIBLE * speeds[fastest]) {
            return split;
        } else if (obstacle == null && samples[fastest] == 0) {
            return fastest;
        }
        for (int way = 0; way < (obstacle == null ? split + 1 : split); way++) {
            if (way != best && deservesTrial(way, costs[best], size)) {
                return way;
            }
        }
        return best;
    }

    /** Chooses a device for a launch that comes while others are running, given how many each device has. */
    int chooseBeside(int[] running) {
        int chosen = 0;
        for (int device = 1; device < split; device++) {
            double wait = expectedWait(device, running);
            double least = expectedWait(chosen, running);
            chosen = wait < least || wait == least && running[device] < running[chosen] ? device : chosen;
        }
        return chosen;
    }

    /** The best device alone; the first if none has been measured. */
    int bestDevice() {
        return best(split);
    }

    /** The cost of the best way but this device, or infinity. */
    double bestBeside(int device) {
        double least = UNKNOWN;
        for (int way = 0; way < costs.length; way++) {
            least = way == device ? least : Math.min(least, costs[way]);
        }
        return least;
    }

    boolean isMeasured(int way) {
        return samples[way] > 0;
    }

    /** Other data may have no obstacle, but looking can take as long as the launch. */
    boolean wantsAnotherProof() {
        return obstacle != null && (isProofCheap || launches % REVIEW_PERIOD == 1);
    }

    void noteProof(String found, long proofNanos, long launchNanos) {
        obstacle = found;
        isProofCheap = proofNanos < Math.max(launchNanos / 50, SHORTEST_TRIAL_NANOS);
    }

    /** One slow launch is taken for noise, unless it is so slow that the work must have changed. */
    void record(int way, double cost) {
        costs[way] = cost > 2 * latest[way] ? cost : Math.min(cost, latest[way]);
        latest[way] = cost;
        samples[way]++;
    }

    private boolean deservesTrial(int way, double best, int size) {
        if (samples[way] == 0) {
            return best * size >= SHORTEST_TRIAL_NANOS && (speeds[way] == 0 || 1 / speeds[way] < WORTH_A_TRIAL * best);
        }
        return costs[way] < NEAR * best && (samples[way] == 1 || launches % REVIEW_PERIOD == way);
    }

    private double expectedWait(int device, int[] running) {
        double cost = samples[device] == 0 && speeds[device] > 0 ? 1 / speeds[device] : costs[device];
        return cost == UNKNOWN && running[device] == 0 ? 0 : (running[device] + 1) * cost;
    }

    private int best(int ways) {
        int best = 0;
        for (int way = 1; way < ways; way++) {
            best = costs[way] < costs[best] ? way : best;
        }
        return best;
    }

    private int fastestInSplit() {
        int fastest = 0;
        for (int device = 1; device < speeds.length; device++) {
            fastest = speeds[device] > speeds[fastest] ? device : fastest;
        }
        return fastest;
    }
}
