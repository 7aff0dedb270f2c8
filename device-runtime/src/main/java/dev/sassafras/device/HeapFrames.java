package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * The frames of a recursion that has outgrown the stack: an array for their references, whose first element is an
 * equally long array for their numbers.
 */
@Unchecked
final class HeapFrames {
    private HeapFrames() {}

    /** Returns frames with the same contents that reach to this offset. They are null at first. */
    @AlwaysInline
    static Object[] withRoom(Object[] frames, long end) {
        return frames != null && end <= endOf(frames) ? frames : grown(frames, end);
    }

    @NeverInline
    private static Object[] grown(Object[] frames, long end) {
        Stack.growIfPossible();
        int length = (int) (2 * end / Long.BYTES);
        Object[] references = new Object[length];
        long[] numbers = new long[length];
        for (int i = 1; frames != null && i < frames.length; i++) {
            references[i] = frames[i];
            numbers[i] = Raw.loadLong(frames[0], Abi.ARRAY_DATA + (long) i * Long.BYTES);
        }
        references[0] = numbers;
        return references;
    }

    @AlwaysInline
    private static long endOf(Object[] frames) {
        return Abi.ARRAY_DATA + (long) frames.length * Long.BYTES;
    }
}
