package dev.sassafras.benchmarks;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The figures of a launch that was repeated. */
public record Launches(List<LaunchStats> all) {
    public static Launches repeat(int times, Supplier<LaunchStats> launch) {
        return new Launches(Stream.generate(launch).limit(times).toList());
    }

    /** The figures of a launch whose method returns something else. */
    public static LaunchStats statsOf(Device device, Consumer<Device> launch) {
        LaunchStats[] stats = new LaunchStats[1];
        launch.accept(device.withListener(given -> stats[0] = given));
        return stats[0];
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
