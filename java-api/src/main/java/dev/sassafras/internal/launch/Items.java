package dev.sassafras.internal.launch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Set;

/** The items of a launch. A plain list is copied only if they are wanted as an array. Thread-safe. */
public final class Items {
    /** Any thread may read these by index, in constant time and without running code of the user's. */
    private static final Set<Class<?>> PLAIN = Set.of(
            ArrayList.class,
            new ArrayList<>().subList(0, 0).getClass(),
            Arrays.asList().getClass(),
            List.of().getClass());

    private final List<?> list;
    private final int size;
    private Object[] array;

    private Items(List<?> list, Object[] array) {
        this.list = list;
        this.size = list.size();
        this.array = array;
    }

    /** Any other list is copied at once, and in one call, which is atomic for a concurrent or synchronised one. */
    public static Items of(List<?> list) {
        return PLAIN.contains(list.getClass()) ? new Items(list, null) : of(list.toArray(new Object[0]));
    }

    /** It keeps the array. */
    public static Items of(Object[] array) {
        return new Items(Arrays.asList(array), array);
    }

    /** As it was when the launch was made. */
    public int size() {
        return size;
    }

    /** The user's own list if that is plain, and else the copy. */
    public List<?> list() {
        return list;
    }

    /**
     * The same array every time.
     *
     * @throws ConcurrentModificationException if the list no longer has its size
     */
    public synchronized Object[] array() {
        if (array == null) {
            Object[] copy = list.toArray();
            if (copy.length != size) {
                throw new ConcurrentModificationException(
                        "The list had " + size + " items when the launch began, and now has " + copy.length);
            }
            array = copy;
        }
        return array;
    }
}
