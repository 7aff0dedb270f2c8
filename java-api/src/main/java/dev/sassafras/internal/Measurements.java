package dev.sassafras.internal;

import dev.sassafras.LaunchStats;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The figures of one launch. */
public record Measurements(
        long bytesUploaded,
        long bytesDownloaded,
        long prepareNanos,
        long uploadNanos,
        long kernelNanos,
        long downloadNanos,
        long totalNanos,
        long bytesAllocated,
        long peakHeapBytes,
        long collections,
        List<Share> shares,
        Optional<String> whyNotSplit)
        implements LaunchStats {
    /** Those of an empty range. */
    public static final Measurements NONE = new Measurements(0, 0, 0, 0, 0, 0, 0);

    public Measurements(
            long bytesUploaded,
            long bytesDownloaded,
            long prepareNanos,
            long uploadNanos,
            long kernelNanos,
            long downloadNanos,
            long totalNanos) {
        this(
                bytesUploaded,
                bytesDownloaded,
                prepareNanos,
                uploadNanos,
                kernelNanos,
                downloadNanos,
                totalNanos,
                0,
                0,
                0,
                List.of(),
                Optional.empty());
    }

    /** With those of a part that ran at the same time on another device. */
    public Measurements beside(Measurements other) {
        return new Measurements(
                        bytesUploaded + other.bytesUploaded,
                        bytesDownloaded + other.bytesDownloaded,
                        Math.max(prepareNanos, other.prepareNanos),
                        Math.max(uploadNanos, other.uploadNanos),
                        Math.max(kernelNanos, other.kernelNanos),
                        Math.max(downloadNanos, other.downloadNanos),
                        Math.max(totalNanos, other.totalNanos))
                .withHeap(
                        bytesAllocated + other.bytesAllocated,
                        peakHeapBytes + other.peakHeapBytes,
                        collections + other.collections,
                        0);
    }

    /** The time that the host spent collecting moves from the upload's to the kernel's. */
    public Measurements withHeap(long allocated, long peak, long collectionCount, long hostNanos) {
        return new Measurements(
                bytesUploaded,
                bytesDownloaded,
                prepareNanos,
                Math.max(0, uploadNanos - hostNanos),
                kernelNanos + hostNanos,
                downloadNanos,
                totalNanos,
                allocated,
                peak,
                collectionCount,
                shares,
                whyNotSplit);
    }

    /** For a launch on a list of devices. The reason is null if it was split. */
    public Measurements spread(long wholeNanos, List<Share> parts, String reason) {
        return new Measurements(
                bytesUploaded,
                bytesDownloaded,
                prepareNanos,
                uploadNanos,
                kernelNanos,
                downloadNanos,
                wholeNanos,
                bytesAllocated,
                peakHeapBytes,
                collections,
                List.copyOf(parts),
                Optional.ofNullable(reason));
    }

    public Measurements plus(LaunchStats other) {
        return new Measurements(
                bytesUploaded + other.bytesUploaded(),
                bytesDownloaded + other.bytesDownloaded(),
                prepareNanos + other.prepareTime().toNanos(),
                uploadNanos + other.uploadTime().toNanos(),
                kernelNanos + other.kernelTime().toNanos(),
                downloadNanos + other.downloadTime().toNanos(),
                totalNanos + other.totalTime().toNanos(),
                bytesAllocated + other.bytesAllocated(),
                Math.max(peakHeapBytes, other.peakHeapBytes()),
                collections + other.collections(),
                Stream.concat(shares.stream(), other.shares().stream()).toList(),
                other.whyNotSplit());
    }

    @Override
    public Duration prepareTime() {
        return Duration.ofNanos(prepareNanos);
    }

    @Override
    public Duration uploadTime() {
        return Duration.ofNanos(uploadNanos);
    }

    @Override
    public Duration kernelTime() {
        return Duration.ofNanos(kernelNanos);
    }

    @Override
    public Duration downloadTime() {
        return Duration.ofNanos(downloadNanos);
    }

    @Override
    public Duration totalTime() {
        return Duration.ofNanos(totalNanos);
    }

    @Override
    public String toString() {
        return String.format(
                        Locale.ROOT,
                        "%.3f ms: prepare %.3f, upload %.3f (%d bytes), kernel %.3f, download %.3f (%d bytes)",
                        totalNanos / 1e6,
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
                + (shares.isEmpty() ? "" : "; " + shares)
                + whyNotSplit.map(", since "::concat).orElse("");
    }
}
