package dev.sassafras.internal.launch;

import dev.sassafras.Kernel;
import dev.sassafras.internal.host.Slices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.LinkedHashSet;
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
    /** An empty array of the type that compiled code takes them in. */
    private final Object[] none;

    private Object[] array;
    private Set<Class<?>> classes;

    /** Any other list is copied at once, and in one call, which is atomic for a concurrent or synchronised one. */
    private Items(List<?> list, Object[] none) {
        this.array = PLAIN.contains(list.getClass()) ? null : list.toArray(none);
        this.list = array == null ? list : Arrays.asList(array);
        this.size = this.list.size();
        this.none = none;
    }

    public static Items of(List<?> list) {
        return new Items(list, new Object[0]);
    }

    public static Items ofJobs(List<? extends Kernel> jobs) {
        return new Items(jobs, new Kernel[0]);
    }

    /** As it was when the launch was made. */
    public int size() {
        return size;
    }

    /** The user's own list if that is plain, and else the copy. */
    public List<?> list() {
        return list;
    }

    /** The items' classes in the order in which they first occur, with null for a null item. */
    public synchronized Set<Class<?>> classes() {
        if (classes == null) {
            List<Set<Class<?>>> parts = new ArrayList<>(Collections.nCopies(Slices.covering(size), null));
            Slices.over(size, (first, end) -> parts.set(first >> Slices.BITS, classesOf(first, end)));
            classes = new LinkedHashSet<>();
            parts.forEach(classes::addAll);
        }
        return classes;
    }

    /** If an earlier copy has the same items in the same order, makes that the {@link #array}. Nobody may write it. */
    public boolean shareIfSame(Object[] earlier) {
        // Another list tends to differ at an end, which is seen before any thread is woken.
        boolean isSame = earlier.length == size
                && earlier.getClass() == none.getClass()
                && list.size() == size
                && agrees(earlier, 0, 1)
                && agrees(earlier, size - 1, size)
                && Slices.all(size, Slices.BITS, (first, end) -> agrees(earlier, first, end));
        if (isSame) {
            synchronized (this) {
                array = earlier;
            }
        }
        return isSame;
    }

    private Set<Class<?>> classesOf(int first, int end) {
        Set<Class<?>> found = new LinkedHashSet<>();
        Class<?> last = void.class;
        for (int i = first; i < end; i++) {
            Object item = list.get(i);
            Class<?> type = item == null ? null : item.getClass();
            if (type != last) {
                found.add(last = type);
            }
        }
        return found;
    }

    private boolean agrees(Object[] earlier, int first, int end) {
        for (int i = first; i < end; i++) {
            if (list.get(i) != earlier[i]) {
                return false;
            }
        }
        return true;
    }

    /** A copy of some. */
    public Object[] range(int first, int end) {
        requireSize(list.size());
        if (list instanceof ArrayList) {
            return list.subList(first, end).toArray();
        }
        Object[] some = new Object[end - first];
        for (int i = 0; i < some.length; i++) {
            some[i] = list.get(first + i);
        }
        return some;
    }

    /**
     * The same items every time.
     *
     * @throws ConcurrentModificationException if the list no longer has its size
     */
    public synchronized Object[] array() {
        if (array == null) {
            Object[] copy = list.toArray(none);
            requireSize(copy.length);
            array = copy;
        }
        return array;
    }

    private void requireSize(int present) {
        if (present != size) {
            throw new ConcurrentModificationException(
                    "The list had " + size + " items when the launch began, and now has " + present);
        }
    }
}
