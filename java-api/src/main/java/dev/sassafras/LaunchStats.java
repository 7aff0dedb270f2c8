package dev.sassafras;

import java.time.Duration;

/**
 * What one launch moved, and where its time went. The {@code jvm} device moves nothing.
 *
 * <p>Only Sassafras implements this interface; later releases may add methods.
 */
public interface LaunchStats {
    /**
     * Returns how much of the program's data went to the device.
     *
     * @return a number of bytes
     */
    long bytesUploaded();

    /**
     * Returns how much of the program's data came from the device.
     *
     * @return a number of bytes
     */
    long bytesDownloaded();

    /**
     * Returns the time to find, check and load the kernel, most of which only its first launch spends.
     *
     * @return the time
     */
    Duration prepareTime();

    /**
     * Returns the time to walk the host's objects and copy them to the device.
     *
     * @return the time
     */
    Duration uploadTime();

    /**
     * Returns the time that the kernel ran.
     *
     * @return the time
     */
    Duration kernelTime();

    /**
     * Returns the time to fetch what changed and store it in the host's objects.
     *
     * @return the time
     */
    Duration downloadTime();

    /**
     * Returns the time of the whole call.
     *
     * @return the time
     */
    Duration totalTime();
}
