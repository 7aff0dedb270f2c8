package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.fused.Group;
import dev.sassafras.internal.fused.KeyTable;
import dev.sassafras.internal.fused.Tally;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.launch.InRounds;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * The distinct keys of some elements, numbered from 1.
 *
 * @param length how many of the input's elements were looked at
 * @param kernel it has the table, and the columns that were asked for
 */
record Groups(Launcher on, Group kernel, int length, int count) {
    private static final int FIRST_CAPACITY = 1 << 12;
    private static final int GROWTH = 32;

    /** So many sums in all, and for one group at most, spread the updates well. */
    private static final int SUMS_BITS = 21;

    private static final int MOST_STRIPE_BITS = 7;

    /** By a pipeline's caller, the most keys that one has had, which halves with each that has far fewer. */
    private static final ClassValue<AtomicInteger> EXPECTED = new ClassValue<>() {
        @Override
        protected AtomicInteger computeValue(Class<?> caller) {
            return new AtomicInteger();
        }
    };

    /**
     * Groups so many of the input's elements. An array for the keys that are objects travels with the launch, so it starts
     * small, and a launch that fills it fails and runs again with a larger one.
     *
     * @param kernels makes a new kernel each time
     */
    static Groups of(Elements elements, int length, Supplier<Group> kernels) {
        Launcher on = elements.on();
        boolean hasObjects = elements.segment().kind() == Kind.OBJECT;
        AtomicInteger expected = EXPECTED.get(on.caller());
        int most = Math.min(length, KeyTable.MOST_KEYS);
        long wish = hasObjects && !on.worksInPlace() ? Math.max(FIRST_CAPACITY, expected.get() * 9L / 8) : most;
        for (; ; wish *= GROWTH) {
            Group kernel = kernels.get();
            kernel.table = new KeyTable((int) Math.min(wish, most), hasObjects, on::column);
            kernel.length = length;
            try {
                on.run(new InRounds(kernel, Group.ROUNDS, length, elements.items(length)));
            } catch (Throwable thrown) {
                if (on.failedIndex(thrown) < 0 || countOf(on, kernel) <= kernel.table.capacity) {
                    throw thrown;
                } else if (wish >= most) {
                    throw new OutOfMemoryError("A pipeline has at most " + most + " distinct keys");
                }
                continue;
            }
            int count = length == 0 ? 0 : (int) countOf(on, kernel);
            expected.updateAndGet(before -> hasObjects ? Math.max(count, before / 2) : before);
            return new Groups(on, kernel, length, count);
        }
    }

    /** For each group, in the order of their first elements: that one's place in the upper half, and its number below. */
    long[] inOrder() {
        int[] firsts = count == 0 ? null : on.readInts(kernel.table.firsts, count + 1);
        long[] order = new long[count];
        Arrays.setAll(order, i -> (long) firsts[i + 1] << Integer.SIZE | i + 1);
        Arrays.parallelSort(order);
        return order;
    }

    boolean hasAnyAfter(int place) {
        return Arrays.stream(on.readInts(kernel.groups, length), place + 1, length)
                .anyMatch(group -> group != 0);
    }

    /** Those of the groups that {@link #inOrder} has given. */
    Object[] keys(long[] order) {
        int[] kinds = on.readInts(kernel.table.kinds, count + 1);
        long[] values = on.readLongs(kernel.table.values, count + 1);
        Object[] keys = new Object[count];
        Slices.over(count, (first, end) -> {
            for (int i = first; i < end; i++) {
                int number = (int) order[i];
                keys[i] = switch (kinds[number]) {
                    case KeyTable.INTEGER -> (Object) (int) values[number];
                    case KeyTable.LONG -> (Object) values[number];
                    default -> kernel.table.objects[number];
                };
            }
        });
        return keys;
    }

    /** By their numbers, the sums of these terms; with null, their sizes. */
    long[] tally(Column terms) {
        int countBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
        int lengthBits = Integer.SIZE - Integer.numberOfLeadingZeros(length >> 8);
        int bits = Math.max(0, Math.min(Math.min(MOST_STRIPE_BITS, lengthBits), SUMS_BITS - countBits));
        Column sums = on.column(long.class, count + 1 << bits).zeroed();
        on.forEach(length, new Tally.Add(kernel.groups, terms, sums, bits));
        if (bits > 0) {
            Column stripes = sums;
            sums = on.column(long.class, count + 1);
            on.forEach(count + 1, new Tally.Sum(stripes, bits, sums));
        }
        return on.readLongs(sums, count + 1);
    }

    private static long countOf(Launcher on, Group kernel) {
        return on.readLongs(kernel.table.count, 1)[0];
    }
}
