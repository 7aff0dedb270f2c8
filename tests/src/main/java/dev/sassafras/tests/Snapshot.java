package dev.sassafras.tests;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * An object graph as a list of values. Two graphs have the same snapshot if they have the same classes, the same
 * values to the bit (but for the bits of a NaN), and the same sharing and cycles. Strings and boxes count as values.
 */
public final class Snapshot {
    /** A root under which the sharing of strings and boxes counts too. */
    public record Exact(Object... parts) {}

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        /** The JDK's own are closed to reflection, and are left out. */
        @Override
        protected List<Field> computeValue(Class<?> type) {
            Stream<Field> own = Stream.of(type.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible());
            return Stream.concat(own, type == Object.class ? Stream.of() : get(type.getSuperclass()).stream())
                    .toList();
        }
    };

    private record Place(Place parent, Object step) {
        @Override
        public String toString() {
            StringBuilder path = new StringBuilder();
            for (Place place = this; place.parent != null; place = place.parent) {
                path.insert(0, place.step instanceof Integer ? "[" + place.step + "]" : "." + place.step);
            }
            return "result" + path;
        }
    }

    private record Entry(Place place, Object value) {}

    /** Its box is only reflection's. */
    private record Primitive(Object value) {}

    /** An object that an earlier entry has. */
    private record Again(int entry, Place place) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Again again && again.entry == entry;
        }

        @Override
        public int hashCode() {
            return entry;
        }

        @Override
        public String toString() {
            return "the same object as " + place;
        }
    }

    /** A copy of an array of primitives. */
    private record Elements(Object array) {
        static Elements of(Object array) {
            int length = Array.getLength(array);
            Object copy = Array.newInstance(array.getClass().getComponentType(), length);
            System.arraycopy(array, 0, copy, 0, length);
            return new Elements(copy);
        }

        @Override
        public String toString() {
            return array.getClass().getComponentType() + "[" + Array.getLength(array) + "]";
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final Queue<Entry> pending = new ArrayDeque<>();
    private final Map<Object, Again> seen = new IdentityHashMap<>();

    private final boolean isExact;

    private Snapshot(boolean isExact) {
        this.isExact = isExact;
    }

    public static Snapshot of(Object root) {
        Snapshot snapshot = new Snapshot(root instanceof Exact);
        snapshot.pending.add(new Entry(new Place(null, null), root));
        while (!snapshot.pending.isEmpty()) {
            Entry next = snapshot.pending.remove();
            snapshot.entries.add(new Entry(next.place(), snapshot.visit(next.place(), next.value())));
        }
        return snapshot;
    }

    /** Throws an {@link AssertionError} with the path of the first difference. */
    public void assertSameAs(Snapshot expected, String here, String there) {
        // An entry says how many follow from it, so the lists cannot differ in length alone.
        for (int k = 0; k < entries.size(); k++) {
            Entry actual = entries.get(k);
            Object wanted = expected.entries.get(k).value();
            if (actual.value() instanceof Elements own
                    && wanted instanceof Elements other
                    && own.toString().equals(other.toString())) {
                int index = Objects.deepEquals(own.array(), other.array()) ? Array.getLength(own.array()) : 0;
                for (; index < Array.getLength(own.array()); index++) {
                    Entry element = new Entry(new Place(actual.place(), index), Array.get(own.array(), index));
                    assertEqual(element, Array.get(other.array(), index), here, there);
                }
            } else {
                assertEqual(actual, wanted, here, there);
            }
        }
    }

    private static void assertEqual(Entry actual, Object wanted, String here, String there) {
        if (!actual.value().equals(wanted)) {
            throw new AssertionError(actual.place() + " is " + shown(actual.value()) + " " + here + ", but "
                    + shown(wanted) + " " + there);
        }
    }

    /** Few of a test's characters can be printed. */
    private static Object shown(Object value) {
        return value instanceof Character character ? "(char) " + (int) character : value;
    }

    /** Returns what stands for the object itself, and queues what it holds. */
    private Object visit(Place place, Object object) {
        if (object == null) {
            return "null";
        } else if (object instanceof Primitive field) {
            return field.value();
        }
        boolean isValue = object instanceof String
                || object instanceof Number
                || object instanceof Boolean
                || object instanceof Character
                || object instanceof Enum<?>
                || object instanceof Class<?>;
        Again first = isValue && !isExact ? null : seen.putIfAbsent(object, new Again(entries.size(), place));
        if (first != null) {
            return first;
        } else if (isValue) {
            // An atomic number has no equals.
            return object instanceof String || object instanceof AtomicInteger ? "\"" + object + '"' : object;
        }
        if (object instanceof List<?> list) {
            return "List" + queueElements(place, list.toArray());
        }
        Class<?> type = object.getClass();
        if (type.isArray()) {
            return object instanceof Object[] elements
                    ? type.getComponentType().getTypeName() + queueElements(place, elements)
                    : Elements.of(object);
        }
        queueFields(place, object);
        if (object instanceof Throwable thrown) {
            queue(place, "cause", thrown.getCause());
            queue(place, "suppressed", new ArrayList<>(List.of(thrown.getSuppressed())));
            return mayBeShorter(thrown) ? type.getName() : type.getName() + ": " + thrown.getMessage();
        }
        // A difference between failing and not failing is the first to be seen, so it says what was thrown.
        return object instanceof Failure failure
                ? failure.thrown().getClass().getName() + " at " + failure.line()
                : type.getName();
    }

    /** The messages that a device need not word as HotSpot does. */
    private static boolean mayBeShorter(Throwable thrown) {
        return thrown instanceof NullPointerException
                || thrown instanceof ClassCastException
                || thrown instanceof ArrayStoreException
                || thrown.getClass() == ArrayIndexOutOfBoundsException.class
                        && !String.valueOf(thrown.getMessage()).startsWith("Index ");
    }

    private String queueElements(Place place, Object[] array) {
        for (int k = 0; k < array.length; k++) {
            queue(place, k, array[k]);
        }
        return "[" + array.length + "]";
    }

    private void queueFields(Place place, Object object) {
        for (Field field : FIELDS.get(object.getClass())) {
            try {
                Object value = field.get(object);
                queue(place, field.getName(), field.getType().isPrimitive() ? new Primitive(value) : value);
            } catch (IllegalAccessException e) {
                throw new AssertionError(e);
            }
        }
    }

    private void queue(Place parent, Object step, Object value) {
        pending.add(new Entry(new Place(parent, step), value));
    }
}
