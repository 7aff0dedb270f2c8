package dev.sassafras.internal;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.Set;

/** A set that neither keeps its members alive nor calls their methods. */
public final class WeakIdentitySet {
    private final Set<Key> keys = new HashSet<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    public void add(Object object) {
        for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
            keys.remove(gone);
        }
        keys.add(new Key(object, collected));
    }

    public boolean contains(Object object) {
        return keys.contains(new Key(object, null));
    }

    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object object, ReferenceQueue<Object> queue) {
            super(object, queue);
            this.hash = System.identityHashCode(object);
        }

        @Override
        public boolean equals(Object other) {
            Object object = get();
            return this == other || object != null && other instanceof Key key && key.refersTo(object);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
