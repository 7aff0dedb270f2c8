package dev.sassafras.internal.host;

import java.lang.ref.WeakReference;
import java.util.function.Function;

/**
 * A cache keyed weakly by class, read without a lock. A value must not refer strongly to any class but Sassafras's.
 *
 * <p>A {@code ClassValue} would not do: what it stored in one of the JDK's classes would keep Sassafras's own loader
 * alive, and what it stored for a closed device would linger.
 */
public final class ClassMap<V> {
    private volatile Node[] buckets = new Node[16];
    private int size;

    /** Returns null if there is no value. */
    @SuppressWarnings("unchecked") // Only putIfAbsent makes nodes.
    public V get(Class<?> key) {
        Node[] table = buckets;
        for (Node node = table[key.hashCode() & (table.length - 1)]; node != null; node = node.next) {
            if (node.refersTo(key)) {
                return (V) node.value;
            }
        }
        return null;
    }

    /** Computes outside any lock, so two threads may both do it; both get the value that was stored first. */
    public V get(Class<?> key, Function<Class<?>, V> compute) {
        V value = get(key);
        return value != null ? value : putIfAbsent(key, compute.apply(key));
    }

    /** Returns the value that the key has afterwards. */
    public synchronized V putIfAbsent(Class<?> key, V value) {
        V present = get(key);
        if (present != null) {
            return present;
        }
        if (size * 2 >= buckets.length) {
            rebuild();
        }
        link(buckets, key, value);
        return value;
    }

    private void rebuild() {
        Node[] table = new Node[Integer.highestOneBit(size) * 4];
        size = 0;
        for (Node first : buckets) {
            for (Node node = first; node != null; node = node.next) {
                Class<?> key = node.get();
                if (key != null) {
                    link(table, key, node.value);
                }
            }
        }
        buckets = table;
    }

    private void link(Node[] table, Class<?> key, Object value) {
        int bucket = key.hashCode() & (table.length - 1);
        table[bucket] = new Node(key, value, table[bucket]);
        size++;
    }

    private static final class Node extends WeakReference<Class<?>> {
        final Object value;
        final Node next;

        Node(Class<?> key, Object value, Node next) {
            super(key);
            this.value = value;
            this.next = next;
        }
    }
}
