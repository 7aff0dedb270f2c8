package dev.sassafras.internal.fused;

import dev.sassafras.Gpu;
import dev.sassafras.ItemKernel;
import java.util.Comparator;

/**
 * Sorts the places of a launch's items by a comparator. Each round merges runs in pairs, and a thread finds by bisection
 * where its few results come from (Green, McColl and Bader's merge path). No run grows beyond the number that is wanted.
 */
public final class MergeSort extends Fused implements ItemKernel<Object> {
    private static final int RESULTS_A_THREAD = 4;

    private final Comparator<Object> comparator;
    private final int length;
    private final int wanted;
    private final Column even;
    private final Column odd;

    /** A round writes to the column for its number. */
    public MergeSort(Comparator<Object> comparator, int length, int wanted, Column even, Column odd) {
        this.comparator = comparator;
        this.length = length;
        this.wanted = wanted;
        this.even = even;
        this.odd = odd;
    }

    @Override
    public void run(Object item) {
        int thread = Gpu.threadId();
        if (round() == 0) {
            pair(thread);
        } else if (thread <= (length - 1) / RESULTS_A_THREAD) {
            boolean isEven = (round() & 1) == 0;
            merge(isEven ? odd : even, isEven ? even : odd, 1 << round(), thread * RESULTS_A_THREAD);
        }
    }

    /** Each item is compared with the one before, so that the first to make the comparator fail is the JDK's first too. */
    private void pair(int place) {
        boolean isLess = place > 0 && precedes(place, place - 1);
        if ((place & 1) != 0) {
            even.setInt(place - 1, isLess ? place : place - 1);
            even.setInt(place, isLess ? place - 1 : place);
        } else if (place == length - 1) {
            even.setInt(place, place);
        }
    }

    private void merge(Column runs, Column merged, int width, int first) {
        int left = first & -2 * width;
        int right = left + Math.min(width, length - left);
        int leftCount = Math.min(right - left, wanted);
        int rightCount = Math.min(Math.min(width, length - right), wanted);
        int done = first - left;
        int count = Math.min(RESULTS_A_THREAD, Math.min(leftCount + rightCount, wanted) - done);
        if (count <= 0) {
            return;
        }
        int fromLeft = Math.max(0, done - rightCount);
        for (int most = Math.min(done, leftCount); fromLeft < most; ) {
            int middle = fromLeft + most >>> 1;
            if (precedes(runs.getInt(right + done - middle - 1), runs.getInt(left + middle))) {
                most = middle;
            } else {
                fromLeft = middle + 1;
            }
        }
        int fromRight = done - fromLeft;
        for (int k = 0; k < count; k++) {
            boolean takesRight = fromLeft == leftCount
                    || fromRight < rightCount && precedes(runs.getInt(right + fromRight), runs.getInt(left + fromLeft));
            merged.setInt(first + k, runs.getInt(takesRight ? right + fromRight++ : left + fromLeft++));
        }
    }

    private boolean precedes(int later, int earlier) {
        return comparator.compare(item(later), item(earlier)) < 0;
    }

    public record NaturalOrder() implements Comparator<Object> {
        @Override
        @SuppressWarnings("unchecked") // As in the JDK, elements that are not comparable fail here.
        public int compare(Object one, Object other) {
            return ((Comparable<Object>) one).compareTo(other);
        }
    }
}
