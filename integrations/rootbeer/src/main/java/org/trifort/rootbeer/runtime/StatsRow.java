package org.trifort.rootbeer.runtime;

import dev.sassafras.LaunchStats;
import java.time.Duration;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * The figures of one run, with times in whole milliseconds. Objects are copied while they are walked, so the time of
 * each copy is within that of the serialization or the deserialization.
 *
 * <p>Rootbeer 1.1 gave a list of these, so a row is also a list: of the context's runs up to this one that were made
 * with the methods of 1.1, or else of itself alone. It is still equal only to itself.
 */
public class StatsRow extends AbstractList<StatsRow> {
    private final LaunchStats stats;
    private final ThreadConfig config;
    private final List<StatsRow> history;
    private final int size;

    /** Adds itself to the history, unless nothing has run: then the statistics are null. */
    StatsRow(LaunchStats stats, ThreadConfig config, List<StatsRow> history) {
        this.stats = stats;
        this.config = config;
        this.history = history;
        if (stats != null) {
            history.add(this);
        }
        this.size = history.size();
    }

    public long getSerializationTime() {
        return millis(LaunchStats::uploadTime);
    }

    /** Always 0. */
    public long getDriverMemcopyToDeviceTime() {
        return 0;
    }

    public long getDriverExecTime() {
        return millis(LaunchStats::kernelTime);
    }

    /** Always 0. */
    public long getDriverMemcopyFromDeviceTime() {
        return 0;
    }

    public long getTotalDriverExecutionTime() {
        return getDriverExecTime();
    }

    public long getDeserializationTime() {
        return millis(LaunchStats::downloadTime);
    }

    /** The whole run, with the loading of its kernel. */
    public long getOverallTime() {
        return millis(LaunchStats::totalTime);
    }

    /** From Rootbeer 1.1: as {@link #getDriverExecTime}. */
    public long getExecutionTime() {
        return getDriverExecTime();
    }

    /** From Rootbeer 1.1. */
    public int getNumBlocks() {
        return config.getBlockCountX() * config.getBlockCountY();
    }

    /** From Rootbeer 1.1: the threads of one block. */
    public int getNumThreads() {
        return config.getThreadCountX() * config.getThreadCountY() * config.getThreadCountZ();
    }

    @Override
    public StatsRow get(int index) {
        return history.get(Objects.checkIndex(index, size));
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    @Override
    public String toString() {
        return String.valueOf(stats);
    }

    private long millis(Function<LaunchStats, Duration> phase) {
        return stats == null ? 0 : phase.apply(stats).toMillis();
    }
}
