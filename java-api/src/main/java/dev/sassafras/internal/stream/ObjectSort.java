package dev.sassafras.internal.stream;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.fused.MergeSort;
import dev.sassafras.internal.fused.Numbers;
import dev.sassafras.internal.launch.InRounds;
import dev.sassafras.internal.launch.Items;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Sorts objects by sorting their places: by the digits of their keys if those are numbers, and else by merging. */
final class ObjectSort {
    private ObjectSort() {}

    static Batch sort(Elements elements, Comparator<Object> comparator, int wanted) {
        List<SortKey> keys = SortKey.of(comparator);
        // Filters run with the key if there is just one, and it is sure to serve.
        boolean isFused = keys != null
                && keys.size() == 1
                && keys.get(0).kind() != Kind.OBJECT
                && elements.keepsItems()
                && elements.input().failure() == null;
        Elements rows = isFused ? elements : Elements.of(elements.on(), elements.whole(), Kind.OBJECT);
        int[] order = keys == null ? null : byKeys(rows, keys, wanted);
        if (order != null) {
            return Batch.of(rows.input().pick(order));
        }
        Batch all = rows.whole();
        return all.count() < 2 ? all : Batch.of(all.pick(byMerging(rows.on(), all, comparator, wanted)));
    }

    /** Returns null if the comparator itself must decide. */
    private static int[] byKeys(Elements rows, List<SortKey> keys, int wanted) {
        Launcher on = rows.on();
        int count = rows.input().count();
        Column flags = rows.segment().drops() ? Selection.flags(on, count) : null;
        List<Column> words = storeWords(rows, keys, flags);
        if (words == null) {
            return null;
        }
        // Null stands for 0, 1, 2 and so on.
        Column order = null;
        if (flags != null) {
            Selection kept = Selection.of(on, flags, count);
            order = kept.places(0);
            count = kept.count();
        }
        while (wanted < count && !words.isEmpty()) {
            Column leading = inOrder(on, words.get(0), order, count);
            if (RadixSort.varying(on, leading, count) != 0) {
                Selection least = RadixSort.narrow(on, leading, count, wanted);
                order = least == null ? order : least.of(order);
                count = least == null ? count : least.count();
                break;
            }
            words.remove(0);
        }
        for (int word = words.size() - 1; word >= 0; word--) {
            Column digits = inOrder(on, words.get(word), order, count);
            int varying = RadixSort.varying(on, digits, count);
            if (varying != 0) {
                order = new RadixSort(digits, order != null ? order : on.gather(null, null, count))
                        .sort(on, count, varying)
                        .values();
            }
        }
        count = Math.min(count, wanted);
        return order == null ? IntStream.range(0, count).toArray() : on.readInts(order, count);
    }

    /** The keys' 32-bit words, the most significant first; or null. */
    private static List<Column> storeWords(Elements rows, List<SortKey> keys, Column flags) {
        List<Column> words = new ArrayList<>();
        try {
            for (SortKey key : keys) {
                Numbers codes = key.store(rows, flags);
                if (codes == null) {
                    return null;
                } else if (codes.high() != null) {
                    words.add(codes.high());
                }
                words.add(codes.low());
            }
        } catch (DeviceException refusal) {
            // The compiler may have seen no more than the comparator. Any other refusal will come again.
            if (refusal.getCause() != null) {
                throw refusal;
            }
            return null;
        } catch (Throwable thrown) {
            // The comparator may never ask for that key, as where an earlier one decides.
            if (rows.on().failedIndex(thrown) < 0) {
                throw thrown;
            }
            return null;
        }
        return words;
    }

    private static Column inOrder(Launcher on, Column word, Column order, int count) {
        return order == null ? word : on.gather(word, order, count);
    }

    private static int[] byMerging(Launcher on, Batch all, Comparator<Object> comparator, int wanted) {
        int count = all.count();
        int rounds = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
        Column even = on.ints(count);
        Column odd = on.ints(count);
        int kept = Math.min(wanted, count);
        on.run(new InRounds(new MergeSort(comparator, count, kept, even, odd), rounds, count, Items.of(all.items())));
        int[] order = on.readInts(rounds % 2 == 1 ? even : odd, kept);
        BitSet isTaken = new BitSet();
        for (int place : order) {
            if (isTaken.get(place)) {
                throw new IllegalArgumentException("Comparison method violates its general contract!");
            }
            isTaken.set(place);
        }
        return order;
    }
}
