package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout.Member;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Primitive fields of kept objects that were fetched to be a kernel's parameters, and have not been written since.
 * Thread-safe, for callers that have claimed the objects. Asking and forgetting allocate nothing.
 */
public final class KnownValues {
    private static final int MOST_OBJECTS = 4096;

    private final Map<Member, Map<KeptObject, Long>> byField = new ConcurrentHashMap<>();

    private final AtomicLong version = new AtomicLong();

    /** It grows whenever a kept field may have got another value, or an object has ceased to be kept. */
    public long version() {
        return version.get();
    }

    /** Returns null if it is not known. */
    public Long get(KeptObject object, Member field) {
        Map<KeptObject, Long> values = byField.get(field);
        return values == null ? null : values.get(object);
    }

    /** Returns the value. */
    public long put(KeptObject object, Member field, long value) {
        Map<KeptObject, Long> values = byField.computeIfAbsent(field, unknown -> new ConcurrentHashMap<>());
        if (values.size() >= MOST_OBJECTS) {
            values.clear();
        }
        values.put(object, value);
        return value;
    }

    public void forget(List<Member> written) {
        for (int i = 0; i < written.size(); i++) {
            byField.remove(written.get(i));
            version.incrementAndGet();
        }
    }

    void clear() {
        byField.clear();
        version.incrementAndGet();
    }
}
