package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;

/**
 * The stack of one launch whose kernel recurses. A GPU reserves it for every thread that it can hold, so recursion gets
 * only a modest one, and goes on in the heap beyond that. Other calls get what they need.
 */
final class LaunchStack {
    private static final int RECURSION_BYTES = 32 << 10;
    private static final int STRESSED_BYTES = 512;

    private final LoadedKernel kernel;
    private final LaunchResources resources;
    private int bytes;
    private boolean isLargest;

    LaunchStack(LoadedKernel kernel, LaunchResources resources, boolean recurses) {
        this.kernel = kernel;
        this.resources = resources;
        this.bytes = recurses ? kernel.stackBytes : 0;
    }

    /** For each thread. */
    int bytes() {
        return bytes;
    }

    /** Completes the staged launch block. */
    void configure(long block) {
        // The stress mode sends all recursion through the heap but for its first few calls.
        boolean isStressed = resources.heapSettings().isStressed();
        // A function tests the stack only once its frame is on it, and one that calls no other never does.
        int usable = bytes - bytes / 4;
        int forRecursion = isStressed ? STRESSED_BYTES : usable - usable / 4;
        Raw.putInt(null, block + Abi.LAUNCH_RECURSION_BYTES, forRecursion);
        Raw.putInt(null, block + Abi.LAUNCH_STACK_RESERVE, usable - forRecursion);
        Raw.putInt(
                null, block + Abi.LAUNCH_MAY_GROW_STACK, bytes < RECURSION_BYTES && !isLargest && !isStressed ? 1 : 0);
    }

    void grow() {
        if (isLargest) {
            throw new DeviceException("The kernel " + kernel.name() + " needs more than " + bytes
                    + " bytes of stack for each thread, which the device cannot spare");
        }
        int wanted = Math.max(RECURSION_BYTES, bytes * 2);
        int largest = resources.maxStackBytes(wanted);
        isLargest = largest <= wanted;
        bytes = Math.max(bytes, Math.min(wanted, largest));
        kernel.stackBytes = bytes;
    }
}
