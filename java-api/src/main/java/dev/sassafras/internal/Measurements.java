package dev.sassafras.internal;

import dev.sassafras.LaunchStats;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;

/** The figures of one launch, which its device fills in. */
public final class Measurements implements LaunchStats {
    public long bytesUploaded;
    public long bytesDownloaded;
    public long bytesAllocated;
    public long peakHeapBytes;
    public long collections;
    public long prepareNanos;
    public long uploadNanos;
    public long kernelNanos;
    public long downloadNanos;
    /** Of the call. */
    public long totalNanos;
    /** Null unless the launch has returned before its kernel ended. It waits for that, and throws any fault. */
    public Runnable awaitKernel;

    public Map<String, Long> handedBack = Map.of();

    private List<Share> shares = List.of();
    private String whyNotSplit;

    /** Returns itself once the kernel has ended. */
    public Measurements settled() {
        if (awaitKernel != null) {
            awaitKernel.run();
        }
        return this;
    }

    /** Adds those of a part that ran at the same time on another device. */
    public void addBeside(Measurements part) {
        long peak = peakHeapBytes + part.peakHeapBytes;
        add(part, Math::max);
        peakHeapBytes = peak;
    }

    /** Adds those of a launch that ran afterwards. */
    public void add(LaunchStats later) {
        add(later, Long::sum);
        spread(
                Stream.concat(shares.stream(), later.shares().stream()).toList(),
                later.whyNotSplit().orElse(null));
    }

    /** For a launch on a list of devices. The reason is null if it was split. Returns itself. */
    public Measurements spread(List<Share> parts, String reason) {
        shares = List.copyOf(parts);
        whyNotSplit = reason;
        return this;
    }

    @Override
    public long bytesUploaded() {
        return settled().bytesUploaded;
    }

    @Override
    public long bytesDownloaded() {
        return settled().bytesDownloaded;
    }

    @Override
    public long bytesAllocated() {
        return settled().bytesAllocated;
    }

    @Override
    public long peakHeapBytes() {
        return settled().peakHeapBytes;
    }

    @Override
    public long collections() {
        return settled().collections;
    }

    @Override
    public Duration prepareTime() {
        return Duration.ofNanos(settled().prepareNanos);
    }

    @Override
    public Duration uploadTime() {
        return Duration.ofNanos(settled().uploadNanos);
    }

    @Override
    public Duration kernelTime() {
        return Duration.ofNanos(settled().kernelNanos);
    }

    @Override
    public Duration downloadTime() {
        return Duration.ofNanos(settled().downloadNanos);
    }

    @Override
    public Duration totalTime() {
        return Duration.ofNanos(totalNanos + (awaitKernel == null ? 0 : settled().kernelNanos));
    }

    @Override
    public Map<String, Long> handedBack() {
        return handedBack;
    }

    @Override
    public List<Share> shares() {
        return settled().shares;
    }

    @Override
    public Optional<String> whyNotSplit() {
        return Optional.ofNullable(settled().whyNotSplit);
    }

    @Override
    public String toString() {
        return String.format(
                        Locale.ROOT,
                        "%.3f ms: prepare %.3f, upload %.3f (%d bytes), kernel %.3f, download %.3f (%d bytes)",
                        totalTime().toNanos() / 1e6,
                        prepareNanos / 1e6,
                        uploadNanos / 1e6,
                        bytesUploaded,
                        kernelNanos / 1e6,
                        downloadNanos / 1e6,
                        bytesDownloaded)
                + (bytesAllocated == 0
                        ? ""
                        : "; allocated " + bytesAllocated + " bytes, peak " + peakHeapBytes + ", " + collections
                                + " collections")
                + (handedBack.isEmpty() ? "" : "; handed back " + handedBack)
                + (shares.isEmpty() ? "" : "; " + shares)
                + (whyNotSplit == null ? "" : ", since " + whyNotSplit);
    }

    private void add(LaunchStats other, LongBinaryOperator times) {
        bytesUploaded += other.bytesUploaded();
        bytesDownloaded += other.bytesDownloaded();
        bytesAllocated += other.bytesAllocated();
        peakHeapBytes = Math.max(peakHeapBytes, other.peakHeapBytes());
        collections += other.collections();
        Map<String, Long> causes = new TreeMap<>(handedBack);
        other.handedBack().forEach((cause, count) -> causes.merge(cause, count, Long::sum));
        handedBack = Collections.unmodifiableMap(causes);
        prepareNanos = times.applyAsLong(prepareNanos, other.prepareTime().toNanos());
        uploadNanos = times.applyAsLong(uploadNanos, other.uploadTime().toNanos());
        kernelNanos = times.applyAsLong(kernelNanos, other.kernelTime().toNanos());
        downloadNanos = times.applyAsLong(downloadNanos, other.downloadTime().toNanos());
        totalNanos = times.applyAsLong(totalNanos, other.totalTime().toNanos());
    }
}
