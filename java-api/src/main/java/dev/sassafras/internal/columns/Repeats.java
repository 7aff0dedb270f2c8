package dev.sassafras.internal.columns;

import dev.sassafras.internal.host.Slices;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Finds the objects that stand twice in some arrays. It first parts them by their identity hashes, so that each thread
 * needs only a table of its own, which stays in its cache, and touches an object only if its hash has come before.
 */
final class Repeats {
    private static final int BUCKET_SIZE_BITS = 13;
    private static final int MOST_BUCKET_BITS = 10;
    private static final int BUCKETS_A_TASK = 4;

    private final List<Run> runs;
    private final Set<Object> found = Collections.newSetFromMap(new IdentityHashMap<>());
    private final int limit;

    /** For each run, the number among all of its first object. */
    private final int[] firsts;

    private volatile boolean areTooMany;

    /** Objects with their hashes in the order of their buckets. */
    static final class Run {
        private final Object[] objects;

        /** Each is a hash above the object's place. */
        private final long[] entries;

        /** Where each bucket's entries begin. */
        private final int[] starts;

        /** @param items how many the list has, which must be the same for all runs */
        Run(Object[] objects, int items) {
            int mask = Math.min(Integer.highestOneBit(items >>> BUCKET_SIZE_BITS | 1), 1 << MOST_BUCKET_BITS) - 1;
            int[] next = new int[mask + 3];
            for (Object object : objects) {
                next[(System.identityHashCode(object) & mask) + 2]++;
            }
            for (int bucket = 2; bucket < next.length; bucket++) {
                next[bucket] += next[bucket - 1];
            }
            this.objects = objects;
            this.starts = next;
            this.entries = new long[objects.length];
            for (int i = 0; i < objects.length; i++) {
                int hash = System.identityHashCode(objects[i]);
                entries[next[(hash & mask) + 1]++] = (long) hash << Integer.SIZE | i;
            }
        }
    }

    private Repeats(List<Run> runs, int limit) {
        this.runs = runs;
        this.limit = limit;
        this.firsts = new int[runs.size()];
        long total = 0;
        for (int number = 0; number < firsts.length; number++) {
            firsts[number] = (int) total;
            total += runs.get(number).objects.length;
        }
        this.areTooMany = total > Integer.MAX_VALUE;
    }

    /** No run may be empty. Returns null if there are more than the limit. */
    static Set<Object> among(List<Run> runs, int limit) {
        Repeats repeats = new Repeats(runs, limit);
        int buckets = runs.get(0).starts.length - 2;
        Slices.run(
                (buckets - 1) / BUCKETS_A_TASK + 1,
                task -> repeats.search(task * BUCKETS_A_TASK, Math.min(buckets, (task + 1) * BUCKETS_A_TASK)));
        return repeats.areTooMany ? null : repeats.found;
    }

    private void search(int firstBucket, int endBucket) {
        long[] table = {};
        for (int bucket = firstBucket; bucket < endBucket && !areTooMany; bucket++) {
            int size = 0;
            for (Run run : runs) {
                size += run.starts[bucket + 1] - run.starts[bucket];
            }
            if (table.length < 2L * size) {
                table = new long[(int) Math.min(1 << 30, 4L * Integer.highestOneBit(size))];
            }
            Arrays.fill(table, -1);
            for (int number = 0; number < firsts.length && !areTooMany; number++) {
                Run run = runs.get(number);
                for (int i = run.starts[bucket]; i < run.starts[bucket + 1]; i++) {
                    insert(table, run.entries[i] + firsts[number]);
                }
            }
        }
    }

    private void insert(long[] table, long entry) {
        int mask = table.length - 1;
        int cell = (int) (entry >>> Integer.SIZE + MOST_BUCKET_BITS);
        for (long other; (other = table[cell & mask]) != -1; cell++) {
            if ((other ^ entry) >>> Integer.SIZE == 0 && object((int) other) == object((int) entry)) {
                note(object((int) entry));
                return;
            }
        }
        table[cell & mask] = entry;
    }

    private synchronized void note(Object repeat) {
        found.add(repeat);
        areTooMany |= found.size() > limit;
    }

    private Object object(int number) {
        int place = Arrays.binarySearch(firsts, number);
        int run = place >= 0 ? place : ~place - 1;
        return runs.get(run).objects[number - firsts[run]];
    }
}
