package dev.sassafras;

/**
 * Kept arrays as another library needs them, for the time of one {@link Resident#lend}. On a GPU the addresses are CUDA's
 * device pointers, in the card's primary context, which is current on the thread. On {@code cpu} they are plain pointers.
 * None may be used afterwards, and these methods then throw {@link IllegalStateException}.
 *
 * <p>Only Sassafras implements this interface; later releases may add methods.
 */
public interface Loan {
    /**
     * Returns the address of element 0 of an array that the library only reads.
     *
     * @param array an array of primitives, a buffer or a segment that the {@code Resident} keeps
     * @throws IllegalArgumentException if it is not
     * @throws DeviceException for a forgotten upload; the next download or close may report it instead
     */
    long read(Object array);

    /** As {@link #read}, for an array that the library may also store to. It refuses a read-only view. */
    long write(Object array);

    /** Returns the {@code CUstream} on which the library is to queue its work, or 0 on {@code cpu}. */
    long stream();
}
