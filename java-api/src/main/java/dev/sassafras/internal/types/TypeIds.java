package dev.sassafras.internal.types;

import dev.sassafras.internal.WeakIdentityMap;
import java.util.concurrent.atomic.AtomicInteger;

/** One device's ids for classes, which all its kernels share. Ids start at 1 and are never used again. */
public final class TypeIds {
    private final WeakIdentityMap<Class<?>, Integer> ids = new WeakIdentityMap<>();
    private final AtomicInteger last = new AtomicInteger();

    /** Takes no lock for a class that has one, since many threads may be staging. A race wastes an id. */
    public int assign(Class<?> type) {
        Integer id = ids.get(type);
        return id != null ? id : ids.putIfAbsent(type, last.incrementAndGet());
    }
}
