package dev.sassafras.internal.context;

/** One thread of a grid, as {@code Gpu}, {@code Shared} and {@code Warp} need it. An axis is from 0 to 2. */
public interface GridPlace {
    /** Takes the name of the method that needs it, such as {@code Gpu.barrier}. */
    static GridPlace current(String method) {
        return KernelContext.current(method).inGrid(method);
    }

    Object kernel();

    int threadIndex(int axis);

    int blockIndex(int axis);

    int threads(int axis);

    int blocks(int axis);

    int lane();

    void barrier();

    void gridBarrier();

    void arrive(int barrier, int threads, boolean waits);

    int ballot(boolean vote);

    /** The call's name tells whether all lanes make the same one. */
    long shuffle(String call, long value, int source);

    <T> T sharedArray(Class<T> type, int elementBytes, int length);
}
