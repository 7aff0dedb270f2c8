package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Slices;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/** Numbers the {@linkplain Baseline pieces} of some kept objects one after another. */
final class Pieces {
    private static final int SLICE_LENGTH = 512;

    private final IntFunction<KeptObject> objects;
    /** The number of each object's first piece, and then the count. */
    private final long[] starts;

    Pieces(List<KeptObject> objects) {
        this(objects.size(), objects::get);
    }

    Pieces(int count, IntFunction<KeptObject> objects) {
        this.objects = objects;
        this.starts = new long[count + 1];
        Slices.over(count, (first, end) -> {
            for (int i = first; i < end; i++) {
                starts[i + 1] = objects.apply(i).baseline.pieces();
            }
        });
        for (int i = 0; i < count; i++) {
            starts[i + 1] += starts[i];
        }
    }

    long count() {
        return starts[starts.length - 1];
    }

    /** The place in the list of the object with this piece. */
    int ownerOf(long number) {
        int found = Arrays.binarySearch(starts, number);
        return found >= 0 ? found : -found - 2;
    }

    int pieceOf(int owner, long number) {
        return (int) (number - starts[owner]);
    }

    /** On several threads, if there are many. */
    void forEach(ObjIntConsumer<Baseline> visitor) {
        Slices.run((int) ((count() + SLICE_LENGTH - 1) / SLICE_LENGTH), slice -> {
            long number = (long) slice * SLICE_LENGTH;
            long end = Math.min(count(), number + SLICE_LENGTH);
            for (int owner = ownerOf(number); number < end; number++) {
                owner += number == starts[owner + 1] ? 1 : 0;
                visitor.accept(objects.apply(owner).baseline, pieceOf(owner, number));
            }
        });
    }
}
