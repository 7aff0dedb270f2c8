package dev.sassafras;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one launch moved and allocated, and where its time went. The {@code jvm} device counts no bytes.
 *
 * <p>A launch on resident data may return before its kernel ends. Each method then waits for that, and throws {@link
 * DeviceException} if the device has had a fault.
 *
 * <p>Only Sassafras implements this interface; later releases may add methods.
 */
public interface LaunchStats {
    /** Returns how much of the program's data went to the device. */
    long bytesUploaded();

    /** Returns how much of the program's data came from the device. */
    long bytesDownloaded();

    /**
     * Returns how much the kernel allocated on the device's heap. Objects that stay in registers take none of it. A
     * launch that frees nothing counts the chunks that its threads took, which may be up to twice as much.
     */
    long bytesAllocated();

    /** Returns the most of the device's heap that was in use at once, by live objects and by garbage not yet freed. */
    long peakHeapBytes();

    /**
     * Returns how often a thread collected its garbage within an index, plus how often the launch paused to collect.
     * Freeing an index's objects when it ends does not count.
     */
    long collections();

    /** Returns the time to find, check and load the kernel, most of which only its first launch spends. */
    Duration prepareTime();

    /** Returns the time to walk the host's objects and copy them to the device. */
    Duration uploadTime();

    /** Returns the time that the kernel ran. */
    Duration kernelTime();

    /** Returns the time to fetch what changed and store it in the host's objects. */
    Duration downloadTime();

    /** Returns the time of the whole call. */
    Duration totalTime();

    /** Returns how many indices the JVM ran since the device had no code for them, by the cause in words. */
    Map<String, Long> handedBack();

    /**
     * Returns what each device ran, if several were {@linkplain Device#open(String) opened together}.
     *
     * @return the devices that took part, in the order of their list; empty for a device that was opened alone
     */
    List<Share> shares();

    /**
     * Returns why just one of several devices ran the launch.
     *
     * @return the reason, in words; empty if it was split, or the device was opened alone
     */
    Optional<String> whyNotSplit();

    /**
     * One device's part of a launch.
     *
     * @param device its name
     * @param indices how many indices it ran
     */
    record Share(String device, int indices) {
        @Override
        public String toString() {
            return indices + " on " + device;
        }
    }
}
