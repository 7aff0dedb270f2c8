package dev.sassafras.internal.launch;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A map's list of results. A device either fills its {@link #array}, or gives it the whole list. */
public final class Results {
    private final int size;
    private final Map<Integer, Object> aside = new HashMap<>();
    private List<Object> list;
    private Uncopied unlisted;

    /** Gives an array itself to {@code ArrayList.addAll}, which then allocates nothing if it has the room. */
    private static final class Uncopied extends AbstractList<Object> {
        final Object[] elements;

        Uncopied(int size) {
            this.elements = new Object[size];
        }

        @Override
        public Object get(int index) {
            return elements[index];
        }

        @Override
        public int size() {
            return elements.length;
        }

        @Override
        public Object[] toArray() {
            return elements;
        }
    }

    Results(int size) {
        this.size = size;
    }

    public int size() {
        return size;
    }

    /** The same array every time. The list gets its room now: once a launch has stored, it must not fail. */
    public synchronized Object[] array() {
        if (unlisted == null) {
            list = new ArrayList<>(size);
            unlisted = new Uncopied(size);
        }
        return unlisted.elements;
    }

    public void set(List<Object> whole) {
        list = whole;
        unlisted = null;
    }

    /** Where to put single results, beside any that a device has given. */
    List<Object> places() {
        return list != null && unlisted == null ? list : Arrays.asList(array());
    }

    /** Takes a result out of the way of a device that has yet to give the others. */
    public void setAside(int index) {
        aside.put(index, places().set(index, null));
    }

    /** Once, after the launch. */
    public List<Object> toList() {
        if (unlisted != null) {
            list.addAll(unlisted);
        }
        aside.forEach((index, result) -> list.set(index, result));
        return size == 0 ? new ArrayList<>() : list;
    }
}
