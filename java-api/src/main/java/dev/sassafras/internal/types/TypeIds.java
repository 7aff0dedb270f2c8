package dev.sassafras.internal.types;

import dev.sassafras.internal.host.ClassMap;

/** One device's ids for classes, which all its kernels share. Ids start at 1 and are never used again. */
public final class TypeIds {
    private final ClassMap<Integer> ids = new ClassMap<>();
    private int last;

    public synchronized int assign(Class<?> type) {
        Integer id = ids.get(type);
        return id != null ? id : ids.putIfAbsent(type, ++last);
    }

    /** Returns 0 for a class that has no id yet. */
    int find(Class<?> type) {
        Integer id = ids.get(type);
        return id != null ? id : 0;
    }
}
