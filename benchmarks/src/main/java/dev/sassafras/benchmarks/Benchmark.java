package dev.sassafras.benchmarks;

/**
 * A kernel that is timed beside a CUDA twin and a parallel stream. The suite finds it by the twin's file: {@code
 * arrays/Saxpy.cu} goes with the class {@code arrays.Saxpy}. It lists those that have no twin.
 */
public interface Benchmark {
    /** Makes the inputs, the same at every call. A small problem takes a moment on any device. */
    Problem create(boolean small);
}
