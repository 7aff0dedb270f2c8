package dev.sassafras.internal.device;

import java.util.AbstractList;

/** Gives an array itself to {@code ArrayList.addAll}, which then allocates nothing if it has the room. */
public final class Uncopied extends AbstractList<Object> {
    private final Object[] elements;

    Uncopied(Object[] elements) {
        this.elements = elements;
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
