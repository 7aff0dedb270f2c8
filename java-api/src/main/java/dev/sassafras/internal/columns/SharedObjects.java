package dev.sassafras.internal.columns;

import dev.sassafras.internal.types.ArrayAccesses;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Numbers the objects that items lead to and that are left to the walk. Thread-safe; finding one takes no lock. */
final class SharedObjects {
    private final ArrayAccesses accesses;
    private final int limit;
    private final List<Shared> all = new ArrayList<>();
    private volatile Shared[] cells = new Shared[16];
    private volatile int count;
    private int version;

    /** The walk would have to take so many that it had better take all. Users never see it. */
    static final class TooMany extends RuntimeException {
        private static final long serialVersionUID = 1L;

        TooMany() {
            super(null, null, false, false);
        }
    }

    private static final class Shared {
        final Object object;
        final int number;

        /** Only changed under the lock. A thread that sees an old one takes the lock in vain. */
        int access = ArrayAccesses.NONE;

        Shared(Object object, int number) {
            this.object = object;
            this.number = number;
        }
    }

    SharedObjects(ArrayAccesses accesses, int limit) {
        this.accesses = accesses;
        this.limit = limit;
    }

    int number(Object object, int access) {
        Shared known = find(object);
        boolean isAsKnown = known != null && (known.access == access || access == ArrayAccesses.NONE);
        return isAsKnown ? known.number : add(object, access);
    }

    boolean contains(Object object) {
        return find(object) != null;
    }

    int count() {
        return count;
    }

    /** Whether there is room for objects that could also be copied. */
    boolean isRoomy() {
        return count < limit / 2;
    }

    /** It grows whenever the walk would be shown something else. */
    synchronized int version() {
        return version;
    }

    synchronized void forEach(ObjIntConsumer<Object> visitor) {
        for (Shared shared : all) {
            visitor.accept(shared.object, shared.access);
        }
    }

    private Shared find(Object object) {
        Shared[] table = cells;
        for (int cell = System.identityHashCode(object); ; cell++) {
            Shared shared = table[cell & table.length - 1];
            if (shared == null || shared.object == object) {
                return shared;
            }
        }
    }

    private synchronized int add(Object object, int access) {
        Shared shared = find(object);
        if (shared == null) {
            if (count == limit) {
                throw new TooMany();
            }
            shared = new Shared(object, count++);
            all.add(shared);
            version++;
            if (2 * count <= cells.length) {
                put(cells, shared);
            } else {
                Shared[] larger = new Shared[4 * cells.length];
                all.forEach(each -> put(larger, each));
                cells = larger;
            }
        }
        int wider = accesses.union(shared.access, access);
        version += wider == shared.access ? 0 : 1;
        shared.access = wider;
        return shared.number;
    }

    private static void put(Shared[] table, Shared shared) {
        int cell = System.identityHashCode(shared.object);
        while (table[cell & table.length - 1] != null) {
            cell++;
        }
        table[cell & table.length - 1] = shared;
    }
}
