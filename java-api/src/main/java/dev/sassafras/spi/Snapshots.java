package dev.sassafras.spi;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.host.Shallow;
import dev.sassafras.internal.jni.NativeLibrary;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gathers batches of items from a source that may refill an item, or any object that it leads to, for the next one. Each
 * item of a batch is as it was when it was added. An object is replaced by a copy only if it has changed since, or leads
 * to one that has.
 *
 * <p>By the time that reuse shows, the earlier contents are lost. So the state of every mutable object is saved.
 */
public final class Snapshots<T> {
    private static final long MAX_SAVED_BYTES = 128 << 20;
    private static final int STATE_BYTES = 28;
    /** Looking at an object costs as much as comparing so many bytes. */
    private static final int OBJECT_COST = 256;
    /** Shared data of this cost is compared for every item, come what may. */
    private static final long SMALL_COST = 64 << 10;
    /** More is trusted once comparisons of this cost have found no change. */
    private static final long TRUST_COST = 4L << 30;

    private static final boolean SEES_FIELDS = loadsLibrary();

    private Map<Object, Watched> watched = new IdentityHashMap<>();
    private List<T> items = new ArrayList<>();
    /** What each item leads to, one item after another. */
    private final List<State> states = new ArrayList<>();

    private long savedBytes;
    private long vainCost;
    private boolean mayTrust;

    private static final class Watched {
        final Object object;
        final Shallow shallow;
        /** Its latest state; the object itself if that cannot change. */
        Object saved;

        int lastItem = -1;
        boolean isShared;
        boolean hasChanged;
        boolean isTrusted;
        /** What stands for it in the item that is being restored, or null. */
        Object copy;

        Watched(Object object, Shallow shallow) {
            this.object = object;
            this.shallow = shallow;
        }

        boolean differs() {
            return saved != object && !shallow.areAlike(object, saved);
        }
    }

    private record State(int item, Watched of, Object saved) {}

    /**
     * Makes an empty batch.
     *
     * @param mayTrust whether large data that the items share, and that has long stayed the same, may be compared only
     *     once a batch
     */
    public Snapshots(boolean mayTrust) {
        this.mayTrust = mayTrust;
    }

    /**
     * Adds an item as it is now.
     *
     * @param item any object, or null
     */
    public void add(T item) {
        int first = states.size();
        long repeatedCost = 0;
        if (SEES_FIELDS) {
            repeatedCost = meet(item);
        } else if (!isValue(item)) {
            savedBytes = MAX_SAVED_BYTES;
        }
        for (int next = first; next < states.size(); next++) {
            State state = states.get(next);
            for (int i = 0, count = state.of.shallow.referenceCount(state.saved); i < count; i++) {
                repeatedCost += meet(state.of.shallow.reference(state.saved, i));
            }
        }
        if (mayTrust && repeatedCost > SMALL_COST && (vainCost += repeatedCost) > TRUST_COST) {
            trustShared(states.subList(first, states.size()));
        }
        items.add(item);
    }

    /**
     * Returns the size of the batch.
     *
     * @return how many items have been added to it
     */
    public int size() {
        return items.size();
    }

    /**
     * Tells whether the batch must be taken before the source is used again.
     *
     * @return whether no more can be saved
     */
    public boolean isFull() {
        return savedBytes >= MAX_SAVED_BYTES;
    }

    /**
     * Ends the batch, and begins an empty one.
     *
     * @return the items, each as it was when it was added
     * @throws ConcurrentModificationException if data that was trusted has changed
     */
    public List<T> take() {
        for (State state : states) {
            if (state.item == state.of.lastItem && state.of.differs()) {
                noteChange(state.of);
            }
        }
        for (int first = 0, end = 0; first < states.size(); first = end) {
            boolean hasChanged = false;
            for (; end < states.size() && states.get(end).item == states.get(first).item; end++) {
                hasChanged |= states.get(end).of.hasChanged;
            }
            if (hasChanged) {
                items.set(states.get(first).item, restore(states.subList(first, end)));
            }
        }
        List<T> batch = items;
        items = new ArrayList<>();
        watched = new IdentityHashMap<>(watched.size());
        states.clear();
        savedBytes = 0;
        return batch;
    }

    /** Returns the cost of comparing it, if an earlier item led to it too. */
    private long meet(Object object) {
        if (isValue(object)) {
            return 0;
        }
        Shallow shallow = Shallow.of(object.getClass());
        if (!shallow.isMutable && holdsOnlyValues(shallow, object)) {
            return 0;
        }
        Watched known = watched.computeIfAbsent(object, unknown -> new Watched(unknown, shallow));
        if (known.isTrusted || known.lastItem == items.size()) {
            return 0;
        }
        boolean isNew = known.saved == null;
        if (isNew || known.differs()) {
            if (!isNew) {
                noteChange(known);
            }
            known.saved = shallow.isMutable ? shallow.copy(object) : object;
            savedBytes += shallow.bytes(object) + STATE_BYTES;
        }
        known.isShared = !isNew;
        known.lastItem = items.size();
        states.add(new State(items.size(), known, known.saved));
        savedBytes += STATE_BYTES;
        return isNew ? 0 : OBJECT_COST + shallow.bytes(object);
    }

    private void noteChange(Watched changed) {
        if (changed.isTrusted) {
            throw new ConcurrentModificationException("The items share a large "
                    + changed.object.getClass().getTypeName() + ", which long stayed the same and has now changed."
                    + " Give each item a copy of its own part");
        }
        changed.hasChanged = true;
        mayTrust = false;
    }

    private static void trustShared(List<State> item) {
        item.forEach(state -> state.of.isTrusted = state.of.isShared);
    }

    @SuppressWarnings("unchecked") // The first state is the item's own, and a copy has its class.
    private T restore(List<State> item) {
        // Backwards meets most objects before those that refer to them, and forwards the rest.
        for (boolean grows = true; grows; ) {
            grows = false;
            for (int i = 1 - item.size(); i < item.size(); i++) {
                State state = item.get(Math.abs(i));
                if (state.of.copy == null && (state.of.hasChanged || leadsToCopy(state))) {
                    boolean isPlain = state.of.shallow.referenceCount(state.saved) == 0;
                    state.of.copy = isPlain ? state.saved : state.of.shallow.copy(state.saved);
                    grows = true;
                }
            }
        }
        for (State state : item) {
            Shallow shallow = state.of.shallow;
            for (int i = 0; state.of.copy != null && i < shallow.referenceCount(state.saved); i++) {
                Object copy = copyOf(shallow.reference(state.saved, i));
                if (copy != null) {
                    shallow.replaceReference(state.of.copy, i, copy);
                }
            }
        }
        T restored = (T) item.get(0).of.copy;
        item.forEach(state -> state.of.copy = null);
        return restored;
    }

    private boolean leadsToCopy(State state) {
        for (int i = state.of.shallow.referenceCount(state.saved) - 1; i >= 0; i--) {
            if (copyOf(state.of.shallow.reference(state.saved, i)) != null) {
                return true;
            }
        }
        return false;
    }

    private Object copyOf(Object object) {
        Watched known = watched.get(object);
        return known == null ? null : known.copy;
    }

    private static boolean holdsOnlyValues(Shallow shallow, Object object) {
        for (int i = shallow.referenceCount(object) - 1; i >= 0; i--) {
            if (!isValue(shallow.reference(object, i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isValue(Object object) {
        return object == null || Residence.isValue(object);
    }

    /** Without it only {@code jvm} works, and an item that might change ends its batch. */
    private static boolean loadsLibrary() {
        try {
            NativeLibrary.load();
            return true;
        } catch (DeviceException e) {
            return false;
        }
    }
}
