package dev.sassafras.internal;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A map that neither keeps its keys alive nor calls their methods, read without a lock. A value must not refer strongly
 * to its key, or to any class but Sassafras's.
 *
 * <p>For classes a {@code ClassValue} would not do: what it stored in one of the JDK's classes would keep Sassafras's own loader
 * alive, and what it stored for a closed device would linger.
 */
public final class WeakIdentityMap<K, V> {
    private volatile Node[] buckets = new Node[16];
    private int size;

    /** Returns null if there is no value. */
    @SuppressWarnings("unchecked") // Only putIfAbsent makes nodes.
    public V get(K key) {
        Node[] table = buckets;
        for (Node node = table[System.identityHashCode(key) & (table.length - 1)]; node != null; node = node.next) {
            if (node.refersTo(key)) {
                return (V) node.value;
            }
        }
        return null;
    }

    /** Computes outside any lock, so two threads may both do it; both get the value that was stored first. */
    public V get(K key, Function<K, V> compute) {
        V value = get(key);
        return value != null ? value : putIfAbsent(key, compute.apply(key));
    }

    /** Returns the value that the key has afterwards. */
    public synchronized V putIfAbsent(K key, V value) {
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
        List<Node> live = new ArrayList<>();
        for (Node first : buckets) {
            for (Node node = first; node != null; node = node.next) {
                if (!node.refersTo(null)) {
                    live.add(node);
                }
            }
        }
        Node[] table = new Node[Integer.highestOneBit(live.size() + 4) * 4];
        size = 0;
        for (Node node : live) {
            link(table, node.get(), node.value);
        }
        buckets = table;
    }

    private void link(Node[] table, Object key, Object value) {
        int bucket = System.identityHashCode(key) & (table.length - 1);
        table[bucket] = new Node(key, value, table[bucket]);
        size++;
    }

    private static final class Node extends WeakReference<Object> {
        final Object value;
        final Node next;

        Node(Object key, Object value, Node next) {
            super(key);
            this.value = value;
            this.next = next;
        }
    }
}
