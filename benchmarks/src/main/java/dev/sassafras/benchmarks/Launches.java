package dev.sassafras.benchmarks;

import dev.sassafras.LaunchStats;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The figures of a launch that was repeated. */
public record Launches(List<LaunchStats> all) {
    public static Launches repeat(int times, Supplier<LaunchStats> launch) {
        return new Launches(Stream.generate(launch).limit(times).toList());
    }

    /** Whether any had its data going up and coming down at once. */
    public boolean haveOverlapped() {
        return all.stream()
                .anyMatch(stats -> stats.uploadTime().plus(stats.downloadTime()).compareTo(stats.totalTime()) > 0);
    }

    public double medianSeconds(Function<LaunchStats, Duration> phase) {
        return all.stream().map(phase).sorted().toList().get(all.size() / 2).toNanos() / 1e9;
    }
}
