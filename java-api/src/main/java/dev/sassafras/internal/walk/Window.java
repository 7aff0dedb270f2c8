package dev.sassafras.internal.walk;

import dev.sassafras.internal.types.ArrayAccesses;
import java.util.List;

/**
 * The bytes of an array, or of native memory, that a kernel may use through one buffer or segment.
 *
 * @param access one of the {@link ArrayAccesses}
 */
public record Window(long offset, long bytes, boolean isSegment, int access) {
    /** Whether an element may have different indices in two of them, as it cannot in two arrays. */
    static boolean areShifted(List<Window> windows, long offset) {
        return windows.stream().anyMatch(window -> window.offset != offset);
    }
}
