package dev.sassafras.internal;

import dev.sassafras.LaunchStats;
import java.time.Duration;
import java.util.Locale;

/** The figures of one launch. */
public record Measurements(
        long bytesUploaded,
        long bytesDownloaded,
        long prepareNanos,
        long uploadNanos,
        long kernelNanos,
        long downloadNanos,
        long totalNanos)
        implements LaunchStats {
    /** Those of an empty range. */
    public static final Measurements NONE = new Measurements(0, 0, 0, 0, 0, 0, 0);

    public Measurements plus(LaunchStats other) {
        return new Measurements(
                bytesUploaded + other.bytesUploaded(),
                bytesDownloaded + other.bytesDownloaded(),
                prepareNanos + other.prepareTime().toNanos(),
                uploadNanos + other.uploadTime().toNanos(),
                kernelNanos + other.kernelTime().toNanos(),
                downloadNanos + other.downloadTime().toNanos(),
                totalNanos + other.totalTime().toNanos());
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
                bytesDownloaded);
    }
}
