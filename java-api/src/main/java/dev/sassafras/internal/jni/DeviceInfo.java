package dev.sassafras.internal.jni;

/**
 * What a device is.
 *
 * @param name the maker's name for the card or the processor
 * @param computeCapability such as 90 for sm_90; 0 for the processor
 * @param processors its multiprocessors, or its cores
 * @param residentThreads how many threads it runs at once, at most
 * @param refusal why it cannot be opened, or null if it can
 */
public record DeviceInfo(
        String name, int computeCapability, long memoryBytes, int processors, int residentThreads, String refusal) {}
