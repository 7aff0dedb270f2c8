package dev.sassafras.internal.types;

import dev.sassafras.internal.host.ClassMap;

/** One device's ids for classes, which all its kernels share. Ids start at 1 and are never used again. */
public final class TypeIds {
    private final ClassMap<Integer> ids = new ClassMap<>();
    private int last;

    /** Takes no lock for a class that has one, since many threads may be staging. */
    public int assign(Class<?> type) {
        int id = find(type);
        return id != 0 ? id : add(type);
    }

    /** Returns 0 for a class that has no id yet. */
    private int find(Class<?> type) {
        Integer id = ids.get(type);
        return id != null ? id : 0;
    }

    private synchronized int add(Class<?> type) {
        int id = find(type);
        return id != 0 ? id : ids.putIfAbsent(type, ++last);
    }
}
