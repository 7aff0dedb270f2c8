package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Encoding;
import dev.sassafras.internal.fused.Numbers;

/** Sorts numbers. A wide one is sorted by its low half and then by its high one, and each half moves with the other. */
final class NumberSort {
    private NumberSort() {}

    static Batch sort(Elements elements, int wanted) {
        Launcher on = elements.on();
        Batch all = elements.store(Encoding.forSorting(elements.segment().kind().isFloating()));
        Numbers numbers = all.numbers();
        int inHigh = numbers.high() == null ? 0 : RadixSort.varying(on, numbers.high(), all.count());
        Selection least = RadixSort.narrow(on, inHigh != 0 ? numbers.high() : numbers.low(), all.count(), wanted);
        int count = least == null ? all.count() : least.count();
        numbers = least == null ? numbers : least.of(numbers).numbers();

        // A half that is the same in all need not move.
        RadixSort byLow = new RadixSort(numbers.low(), inHigh == 0 ? null : numbers.high())
                .sort(on, count, RadixSort.varying(on, numbers.low(), count));
        if (inHigh == 0) {
            return Batch.of(count, new Numbers(byLow.keys(), numbers.high(), numbers.encoding()));
        }
        RadixSort byHigh = new RadixSort(byLow.values(), byLow.keys()).sort(on, count, inHigh);
        return Batch.of(count, new Numbers(byHigh.values(), byHigh.keys(), numbers.encoding()));
    }
}
