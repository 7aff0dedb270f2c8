package dev.sassafras.internal.resident;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** The references that a write-back is about to store in the host's objects, for a walk that must come before it. */
public final class PendingStores {
    private final Map<Object, Map<Long, Object>> fields = new IdentityHashMap<>();
    private final Map<Object, Object[]> arrays = new IdentityHashMap<>();

    public void addField(Object holder, long hostOffset, Object value) {
        fields.computeIfAbsent(holder, key -> new HashMap<>()).put(hostOffset, value);
    }

    public void addElement(Object[] array, int index, Object value) {
        arrays.computeIfAbsent(array, key -> array.clone())[index] = value;
    }

    /** What a reference will lead to on the host. */
    Object hostEdge(KeptObject object, int edge) {
        if (object.type.isArray) {
            Object[] elements = arrays.isEmpty() ? null : arrays.get(object.host);
            return elements != null ? elements[edge] : object.hostEdge(edge);
        }
        Map<Long, Object> stored = fields.isEmpty() ? null : fields.get(object.host);
        Object present = object.hostEdge(edge);
        return stored == null ? present : stored.getOrDefault(object.type.fields[edge].hostOffset(), present);
    }
}
