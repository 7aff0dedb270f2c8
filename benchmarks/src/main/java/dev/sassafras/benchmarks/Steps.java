package dev.sassafras.benchmarks;

import dev.sassafras.Device;
import dev.sassafras.IndexKernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.PointKernel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** A problem of several launches, whose figures are added up. */
public final class Steps {
    private final List<Problem> steps = new ArrayList<>();

    public Steps line(int count, IndexKernel kernel) {
        steps.add(Problem.line(count, kernel));
        return this;
    }

    public Steps plane(int width, int height, PointKernel kernel) {
        steps.add(Problem.plane(width, height, kernel));
        return this;
    }

    public Problem giving(int size, Output output) {
        return Problem.whole(
                size, this::launch, () -> steps.forEach(step -> step.onJvm().compute(1)), output);
    }

    private LaunchStats launch(Device device) {
        return new Total(steps.stream().map(step -> step.launch().apply(device)).toList());
    }

    private record Total(List<LaunchStats> all) implements LaunchStats {
        private long count(ToLongFunction<LaunchStats> figure) {
            return all.stream().mapToLong(figure).sum();
        }

        private Duration time(Function<LaunchStats, Duration> phase) {
            return all.stream().map(phase).reduce(Duration.ZERO, Duration::plus);
        }

        @Override
        public long bytesUploaded() {
            return count(LaunchStats::bytesUploaded);
        }

        @Override
        public long bytesDownloaded() {
            return count(LaunchStats::bytesDownloaded);
        }

        @Override
        public long bytesAllocated() {
            return count(LaunchStats::bytesAllocated);
        }

        @Override
        public long collections() {
            return count(LaunchStats::collections);
        }

        @Override
        public long peakHeapBytes() {
            return all.stream().mapToLong(LaunchStats::peakHeapBytes).max().orElse(0);
        }

        @Override
        public Duration prepareTime() {
            return time(LaunchStats::prepareTime);
        }

        @Override
        public Duration uploadTime() {
            return time(LaunchStats::uploadTime);
        }

        @Override
        public Duration kernelTime() {
            return time(LaunchStats::kernelTime);
        }

        @Override
        public Duration downloadTime() {
            return time(LaunchStats::downloadTime);
        }

        @Override
        public Duration totalTime() {
            return time(LaunchStats::totalTime);
        }

        @Override
        public Map<String, Long> handedBack() {
            return all.stream()
                    .flatMap(each -> each.handedBack().entrySet().stream())
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
        }

        @Override
        public List<Share> shares() {
            return all.stream().flatMap(each -> each.shares().stream()).toList();
        }

        @Override
        public Optional<String> whyNotSplit() {
            return all.stream().flatMap(each -> each.whyNotSplit().stream()).findFirst();
        }
    }
}
