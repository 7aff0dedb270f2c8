package dev.sassafras.internal.jvm;

import dev.sassafras.internal.Grids;
import dev.sassafras.internal.jni.Abi;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** One block's shared arrays, each known by the place in the bytecode that asks for it. */
final class SharedArrays {
    /** This class, {@code GridThread} and {@code Shared}. */
    private static final int OWN_FRAMES = 3;

    private static final StackWalker WALKER = StackWalker.getInstance(
            Set.of(StackWalker.Option.SHOW_HIDDEN_FRAMES, StackWalker.Option.RETAIN_CLASS_REFERENCE));

    record Place(Class<?> owner, String method, String descriptor, int bytecodeIndex) {}

    private final GridRun run;
    private final Map<Place, Object> arrays = new HashMap<>();
    private long bytes;

    SharedArrays(GridRun run) {
        this.run = run;
    }

    Object get(Class<?> element, int elementBytes, int length) {
        if (length < 0) {
            throw new NegativeArraySizeException(Integer.toString(length));
        }
        StackWalker.StackFrame caller =
                WALKER.walk(frames -> frames.skip(OWN_FRAMES).findFirst()).orElseThrow();
        Place place = new Place(
                caller.getDeclaringClass(), caller.getMethodName(), caller.getDescriptor(), caller.getByteCodeIndex());
        run.lock.lock();
        try {
            int agreed = run.sharedLengths.computeIfAbsent(place, unknown -> length);
            if (agreed != length) {
                throw run.refuse(Grids.unequalLengths(agreed, length));
            }
            return arrays.computeIfAbsent(place, unknown -> allocate(element, elementBytes, length));
        } finally {
            run.unlock();
        }
    }

    private Object allocate(Class<?> element, int elementBytes, int length) {
        bytes += Abi.SHARED_DATA + (long) length * elementBytes + Abi.SHARED_ALIGNMENT - 1 & -Abi.SHARED_ALIGNMENT;
        if (bytes > Abi.MAX_SHARED_BYTES) {
            throw run.refuse(Grids.tooMuchShared(bytes, Abi.MAX_SHARED_BYTES));
        }
        return Array.newInstance(element, length);
    }
}
