package dev.sassafras.internal.columns;

import java.util.Arrays;
import dev.sassafras.internal.host.Slices;
import java.util.IdentityHashMap;
import java.util.Collections;
import java.util.ArrayList;
import java.util.Set;
import java.util.List;
/**
 * Finds the objects that stand twice in some arrays. It first parts them by their identity hashes, so that each thread
 * needs only a table of its own, which stays in its cache, and touches an object only if its hash has come before.
 */
final class Repeats {
    private static final int BUCKET_SIZE_BITS = 13;
    private static final int MOST_BUCKET_BITS = 10;
    private static final int BUCKETS_A_TASK = 8;

    private final List<Run> runs = new ArrayList<>();
    private final Set<Object> found = Collections.newSetFromMap(new IdentityHashMap<>());
    private final int limit;
    private int total;
    private int bucketMask;
    private volatile boolean areTooMany;

    /** An entry is a hash above the object's number among all. */
    private static final class Run {
        final Object[] objects;
        final int[] hashes;
        final int firstNumber;
        long[] entries;

        /** Where each bucket's entries end. */
        int[] ends;

        Run(Object[] objects, int[] hashes, int firstNumber) {
            this.objects = objects;
            this.hashes = hashes;
            this.firstNumber = firstNumber;
        }
    }

    Repeats(int limit) {
        this.limit = limit;
    }

    static int[] hashesOf(Object[] objects) {
        int[] hashes = new int[objects.length];
        for (int i = 0; i < hashes.length; i++) {
            hashes[i] = System.identityHashCode(objects[i]);
        }
        return hashes;
    }

    void add(Object[] objects, int[] hashes) {
        areTooMany |= objects.length > Integer.MAX_VALUE - total;
        if (objects.length > 0 && !areTooMany) {
            runs.add(new Run(objects, hashes, total));
            total += objects.length;
        }
    }

    /** Returns null if there are more than the limit. */
    Set<Object> find() {
        int buckets = Math.min(Integer.highestOneBit(total >>> BUCKET_SIZE_BITS | 1), 1 << MOST_BUCKET_BITS);
        int tasks = (buckets - 1) / BUCKETS_A_TASK + 1;
        bucketMask = buckets - 1;
        Slices.run(tasks, task -> {
            for (int run = task; run < runs.size(); run += tasks) {
                part(runs.get(run));
            }
        });
        Slices.run(tasks, task -> search(task * BUCKETS_A_TASK, Math.min(buckets, (task + 1) * BUCKETS_A_TASK)));
        return areTooMany ? null : found;
    }

    private void part(Run run) {
        int[] next = new int[bucketMask + 2];
        for (int hash : run.hashes) {
            next[(hash & bucketMask) + 1]++;
        }
        for (int bucket = 0; bucket <= bucketMask; bucket++) {
            next[bucket + 1] += next[bucket];
        }
        long[] entries = new long[run.hashes.length];
        for (int i = 0; i < entries.length; i++) {
            entries[next[run.hashes[i] & bucketMask]++] = (long) run.hashes[i] << Integer.SIZE | run.firstNumber + i;
        }
        run.entries = entries;
        run.ends = next;
    }

    private void search(int firstBucket, int endBucket) {
        long[] table = {};
        for (int bucket = firstBucket; bucket < endBucket && !areTooMany; bucket++) {
            int size = 0;
            for (Run run : runs) {
                size += run.ends[bucket] - start(run, bucket);
            }
            if (table.length < 2L * size) {
                table = new long[(int) Math.min(1 << 30, 4L * Integer.highestOneBit(size))];
            }
            Arrays.fill(table, -1);
            for (Run run : runs) {
                for (int i = start(run, bucket); i < run.ends[bucket] && !areTooMany; i++) {
                    insert(table, run.entries[i]);
                }
            }
        }
    }

    private static int start(Run run, int bucket) {
        return bucket == 0 ? 0 : run.ends[bucket - 1];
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
        int low = 0;
        for (int high = runs.size(); high - low > 1; ) {
            int middle = low + high >>> 1;
            if (runs.get(middle).firstNumber <= number) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return runs.get(low).objects[number - runs.get(low).firstNumber];
    }
}
