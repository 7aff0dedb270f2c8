package dev.sassafras;

/** A job that holds its own data. {@link Device#run} gives each job a thread; under {@link Device#launch} every thread runs the one job. */
@FunctionalInterface
public interface Kernel {
    /** Does the job. */
    void gpuMethod();
}
