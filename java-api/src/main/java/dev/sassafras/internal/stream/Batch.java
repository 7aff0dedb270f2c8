package dev.sassafras.internal.stream;

import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.fused.Gather;
import dev.sassafras.internal.fused.Numbers;
import dev.sassafras.internal.host.Slices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The elements between two kernels: the host's objects, or numbers on the device. With neither, a stage knows them.
 *
 * @param isBorrowed whether the list is the program's, or a part of a longer one
 * @param failure null, or what a sequential stream would throw once it had passed these on and wanted another
 */
record Batch(int count, List<?> items, boolean isBorrowed, Numbers numbers, Failure failure) {
    /** @param place of the element, in the input of the segment that failed */
    record Failure(Throwable thrown, int place) {}

    static Batch of(List<?> items) {
        return new Batch(items.size(), items, false, null, null);
    }

    static Batch borrowing(List<?> items) {
        return new Batch(items.size(), items, true, null, null);
    }

    static Batch of(int count, Numbers numbers) {
        return new Batch(count, null, false, numbers, null);
    }

    /** Joins batches of one kind, of which only the last may have a failure. */
    static Batch joined(Launcher on, List<Batch> pieces) {
        Batch last = pieces.get(pieces.size() - 1);
        if (pieces.size() == 1) {
            return last;
        } else if (last.items != null) {
            List<Object> all = new ArrayList<>();
            pieces.forEach(piece -> all.addAll(piece.items));
            return of(all).failing(last.failure);
        }
        int count = pieces.stream().mapToInt(Batch::count).sum();
        Numbers all = on.numbersLike(last.numbers, count);
        int done = 0;
        for (Batch piece : pieces) {
            piece.copy(on, 0, all, done);
            done += piece.count;
        }
        return of(count, all).failing(last.failure);
    }

    Batch failing(Failure next) {
        return new Batch(count, items, isBorrowed, numbers, next);
    }

    /** For one who wants no more than so many, and so never comes to what would fail after them. */
    Batch limit(int wanted) {
        if (wanted > count || wanted == Source.ALL) {
            return this;
        } else if (wanted == count) {
            return failing(null);
        }
        return items == null ? of(wanted, numbers) : borrowing(items.subList(0, wanted));
    }

    Batch skip(Launcher on, int skipped) {
        int first = Math.min(skipped, count);
        if (first == 0) {
            return this;
        } else if (items != null) {
            return borrowing(items.subList(first, count)).failing(failure);
        }
        Numbers rest = on.numbersLike(numbers, count - first);
        copy(on, first, rest, 0);
        return of(count - first, rest).failing(failure);
    }

    /** For one who wants all. */
    Batch whole() {
        if (failure != null) {
            throw Throwables.rethrow(failure.thrown);
        }
        return this;
    }

    /** The items at these places. */
    List<Object> pick(int[] places) {
        Object[] picked = new Object[places.length];
        Slices.over(places.length, (first, end) -> {
            for (int i = first; i < end; i++) {
                picked[i] = items.get(places[i]);
            }
        });
        return Arrays.asList(picked);
    }

    private void copy(Launcher on, int first, Numbers target, int to) {
        on.forEach(count - first, new Gather(numbers.low(), null, first, target.low(), to));
        if (numbers.high() != null) {
            on.forEach(count - first, new Gather(numbers.high(), null, first, target.high(), to));
        }
    }
}
