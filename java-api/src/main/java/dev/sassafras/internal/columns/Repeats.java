package dev.sassafras.internal.columns;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.stage.LaunchMemory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Finds the objects that stand twice in some arrays. The device finds those whose identity hashes are equal, in a
 * small part of the time that the host's cores would take, and leaves only them to be compared.
 */
final class Repeats {
    private static final long LEAST_CELLS = 1 << 13;

    private final List<Hashed> runs;

    /** For each run, the number among all of its first object, and then the end. */
    private final long[] firsts;

    /** Objects, at least one, and the address of a column of their hashes. */
    record Hashed(Object[] objects, long column) {
        static Hashed of(Object[] objects, Slabs staging) {
            long column = staging.take((long) objects.length * Integer.BYTES);
            for (int i = 0; i < objects.length; i++) {
                Raw.putInt(null, column + (long) i * Integer.BYTES, System.identityHashCode(objects[i]));
            }
            return new Hashed(objects, column);
        }
    }

    Repeats(List<Hashed> runs) {
        this.runs = runs;
        this.firsts = new long[runs.size() + 1];
        firsts[0] = 1;
        for (int run = 0; run < runs.size(); run++) {
            firsts[run + 1] = firsts[run] + runs.get(run).objects.length;
        }
    }

    /** Returns null if there are very many. */
    Set<Object> find(LaunchMemory memory, Slabs staging) {
        long[] pairs = firsts[runs.size()] > Integer.MAX_VALUE ? null : findEqualHashes(memory, staging);
        if (pairs == null) {
            return null;
        }
        Arrays.sort(pairs);
        Set<Object> found = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Object> alike = new ArrayList<>();
        for (int i = 0; i < pairs.length; i++) {
            if (i == 0 || pairs[i] >>> Integer.SIZE != pairs[i - 1] >>> Integer.SIZE) {
                alike.clear();
                alike.add(object(pairs[i] >>> Integer.SIZE));
            }
            Object object = object((int) pairs[i]);
            boolean isRepeat = false;
            for (Object other : alike) {
                isRepeat |= other == object;
            }
            (isRepeat ? found : alike).add(object);
        }
        return found;
    }

    /** As {@link Abi#KIND_HASHES} gives them, or null if they have not had room. */
    private long[] findEqualHashes(LaunchMemory memory, Slabs staging) {
        long cells = Math.max(LEAST_CELLS, 4 * Long.highestOneBit(firsts[runs.size()]));
        long table = memory.allocate((cells + 1 + cells / 4) * Long.BYTES);
        long counter = table + cells * Long.BYTES;
        Descriptions hashes = new Descriptions();
        for (int run = 0; run < runs.size(); run++) {
            Descriptions.Fields all = new Descriptions.Fields(table, cells, runs.get(run).objects.length);
            hashes.add(all, Abi.KIND_HASHES, runs.get(run).column, firsts[run]);
        }
        DeviceStream stream = memory.stream();
        long copy = staging.take(Long.BYTES);
        stream.zero(table, (cells + 1) * Long.BYTES);
        stream.uploadColumns(hashes.stage(staging), hashes.count(), 0);
        stream.download(copy, counter, Long.BYTES);
        stream.finish();
        long count = Raw.getLong(null, copy);
        if (count > cells / 4) {
            return null;
        }
        long[] pairs = new long[(int) count];
        if (count > 0) {
            stream.downloadArray(pairs, counter + Long.BYTES);
        }
        return pairs;
    }

    private Object object(long number) {
        int place = Arrays.binarySearch(firsts, number);
        int run = place >= 0 ? place : ~place - 1;
        return runs.get(run).objects[(int) (number - firsts[run])];
    }
}
