package dev.sassafras.internal.launch;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;

/** A map's list of results. A device either fills its {@link #array}, or adds to it in order. */
public final class Results {
    private final int size;

    /** It has its room from the start: once a launch has stored, a lack of memory must not fail the call. */
    private final List<Object> list;

    private final Uncopied added = new Uncopied();
    private Object[] array;

    /** Gives an array itself to {@code ArrayList.addAll}, which then allocates nothing. */
    private static final class Uncopied extends AbstractList<Object> {
        Object[] elements;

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
        this.list = new ArrayList<>(size);
    }

    public int size() {
        return size;
    }

    /** The same array every time. */
    public synchronized Object[] array() {
        if (array == null) {
            array = new Object[size];
        }
        return array;
    }

    public void add(Object[] next) {
        added.elements = next;
        list.addAll(added);
    }

    /** Forgets what was added. */
    public void clear() {
        list.clear();
    }

    /** After the launch. */
    public List<Object> toList() {
        if (list.size() < size) {
            clear();
            add(array);
        }
        return list;
    }
}
