package dev.sassafras.internal.resident;

import dev.sassafras.internal.WeakIdentityMap;
import dev.sassafras.internal.host.IdentityTable;
import dev.sassafras.internal.host.ObjectList;
import dev.sassafras.internal.host.Scratch;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the kept object for one of the host's. The structure's lock guards it. */
final class KeptIndex {
    private final Scratch scratch = new Scratch();
    private volatile WeakIdentityMap<Class<?>, int[]> instances = new WeakIdentityMap<>();
    /** Null while it is empty, so that a device with nothing kept holds no memory for it. */
    private IdentityTable hosts;
    /** By the indices of their hosts. */
    private ObjectList objects;

    /** Returns null for an object that is not kept. */
    KeptObject find(Object host) {
        return hosts == null || host == null ? null : (KeptObject) objects.get(hosts.find(host));
    }

    /** Brings the cells for some of an array's elements into the cache all at once, where each find would wait. */
    void prefetch(Object[] array, int first) {
        if (hosts != null && hosts.outgrewCache()) {
            hosts.prefetch(array, first, array.length);
        }
    }

    boolean hasInstancesOf(Class<?> type) {
        int[] count = instances.get(type);
        return count != null && count[0] > 0;
    }

    int size() {
        return hosts == null ? 0 : hosts.size() - 1;
    }

    Stream<KeptObject> stream() {
        return IntStream.rangeClosed(1, size()).mapToObj(index -> (KeptObject) objects.get(index));
    }

    /** If it throws, it has not added the object. */
    void add(KeptObject object) {
        int[] count = instances.get(object.host.getClass(), type -> new int[1]);
        insert(object);
        count[0]++;
    }

    void removeAll(List<KeptObject> dropped) {
        if (dropped.size() == size()) {
            hosts.close();
            scratch.close();
            instances = new WeakIdentityMap<>();
            hosts = null;
            objects = null;
            return;
        }
        for (KeptObject object : dropped) {
            instances.get(object.host.getClass())[0]--;
            objects.remove(hosts.remove(object.host));
        }
    }

    private void insert(KeptObject object) {
        if (hosts == null) {
            objects = new ObjectList();
            objects.add(null);
            hosts = new IdentityTable(scratch, 0);
        }
        int index = objects.add(object);
        try {
            hosts.intern(object.host);
        } catch (OutOfMemoryError e) {
            objects.remove(index);
            throw e;
        }
    }
}
