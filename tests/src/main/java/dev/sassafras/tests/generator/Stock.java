package dev.sassafras.tests.generator;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Makes the objects of one of the {@link ListPrograms} while it runs, the same for each run. The first parameter of each
 * of their constructors takes the number of the item that the object is made for, or -1 if any may use it.
 */
public final class Stock {
    private static final int MAX_DEPTH = 4;
    private static final List<Class<?>> ANY =
            List.of(String.class, Integer.class, Long.class, Double.class, int[].class);
    private static final String[] WORDS = {
        "", "a", "größe", "δύο λέξεις", "\ud83c\udf33", "a longer text, of more than 32 bytes"
    };
    private static final double[] EDGES = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 1e-40};

    private final SplittableRandom random;
    private final boolean isOwned;
    private final int sharedPercent;
    private final int nullPercent;
    /** What may be used again, by class. */
    private final Map<Class<?>, List<Object>> pools = new HashMap<>();
    /** For each item, the objects that were made for it and can change. */
    private final List<List<Object>> owned = new ArrayList<>();

    /** @param isOwned whether an object that can change, or leads to one that can, belongs to just one item */
    public Stock(long seed, boolean isOwned, int sharedPercent, int nullPercent) {
        this.random = new SplittableRandom(seed);
        this.isOwned = isOwned;
        this.sharedPercent = sharedPercent;
        this.nullPercent = nullPercent;
    }

    /** Its class is one of several. */
    public <T> List<T> list(Class<T> type, int size) {
        List<T> items = new ArrayList<>();
        while (items.size() < size) {
            items.add(item(type));
        }
        return switch (random.nextInt(10)) {
            case 0 -> new LinkedList<>(items);
            case 1 -> Collections.synchronizedList(items);
            case 2 -> Arrays.asList(items.toArray(length -> newArray(type, length)));
            case 3 -> items.subList(size / 3, size);
            default -> items;
        };
    }

    /** For so many of the items' numbers in a hundred, one of that item's own objects of this class, if it has any. */
    public <T> T[] twins(Class<T> type, int percent) {
        T[] twins = newArray(type, owned.size());
        for (int id = 0; id < twins.length; id++) {
            List<Object> found = owned.get(id).stream().filter(type::isInstance).toList();
            twins[id] = found.isEmpty() || !chance(percent) ? null : type.cast(oneOf(found));
        }
        return twins;
    }

    /** One of the items. */
    public <T> T oneOf(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    /** What a program might do between two launches: it swaps two items, replaces one, or sets some fields of one. */
    public <T> void disturb(Class<T> type, List<T> items) {
        int place = random.nextInt(items.size());
        switch (random.nextInt(4)) {
            case 0 -> Collections.swap(items, place, random.nextInt(items.size()));
            case 1 -> items.set(place, item(type));
            default -> change(items.get(place));
        }
    }

    private void change(Object item) {
        beginItem();
        for (Field field : item == null ? new Field[0] : item.getClass().getFields()) {
            if (!Modifier.isFinal(field.getModifiers()) && chance(50)) {
                try {
                    field.set(item, make(field.getType(), 1));
                } catch (IllegalAccessException e) {
                    throw new AssertionError(e);
                }
            }
        }
    }

    private <T> T item(Class<T> type) {
        beginItem();
        return type.cast(make(type, 0));
    }

    private void beginItem() {
        if (isOwned) {
            pools.keySet().removeIf(pooled -> !isValue(pooled));
        }
        owned.add(new ArrayList<>());
    }

    private Object make(Class<?> type, int depth) {
        if (type.isPrimitive()) {
            return number(type);
        } else if (chance(nullPercent) || depth > MAX_DEPTH) {
            return null;
        } else if (type.isEnum()) {
            return oneOf(List.of(type.getEnumConstants()));
        }
        Class<?> exact = type == Object.class
                ? oneOf(ANY)
                : type.isSealed() ? oneOf(List.of(type.getPermittedSubclasses())) : type;
        List<Object> pool = pools.computeIfAbsent(exact, unknown -> new ArrayList<>());
        if (!pool.isEmpty() && chance(sharedPercent)) {
            return oneOf(pool);
        }
        Object fresh = fresh(exact, depth);
        pool.add(fresh);
        if (!isValue(exact)) {
            owned.get(owned.size() - 1).add(fresh);
        }
        return fresh;
    }

    private Object fresh(Class<?> type, int depth) {
        if (type == String.class) {
            return new String(oneOf(List.of(WORDS)) + (chance(50) ? "" : random.nextInt(1000)));
        } else if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), chance(2) ? 70 : random.nextInt(4));
            for (int i = 0; i < Array.getLength(array); i++) {
                Array.set(array, i, make(type.getComponentType(), depth + 2));
            }
            return array;
        } else if (type.getClassLoader() == null) {
            return number(type);
        }
        Constructor<?> constructor = type.getConstructors()[0];
        Parameter[] parameters = constructor.getParameters();
        Object[] arguments = new Object[parameters.length];
        arguments[0] = isValue(type) ? -1 : owned.size() - 1;
        for (int i = 1; i < arguments.length; i++) {
            arguments[i] = make(parameters[i].getType(), depth + 1);
        }
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** For a primitive type or its box. Half of them are small enough for the boxes' caches. */
    private Object number(Class<?> type) {
        long bits = chance(50) ? random.nextInt(-130, 130) : random.nextLong();
        double real = chance(10) ? EDGES[random.nextInt(EDGES.length)] : bits / 7.0;
        return switch (type.getSimpleName().toLowerCase()) {
            case "boolean" -> bits < 0;
            case "byte" -> (byte) bits;
            case "char", "character" -> (char) bits;
            case "short" -> (short) bits;
            case "int", "integer" -> (int) bits;
            case "long" -> bits;
            case "float" -> (float) real;
            default -> real;
        };
    }

    /** Whether neither it nor anything that it leads to can change. */
    private static boolean isValue(Class<?> type) {
        if (type.isRecord()) {
            return Stream.of(type.getRecordComponents())
                    .allMatch(part -> part.getType() != type && isValue(part.getType()));
        }
        return type.isPrimitive()
                || type.isEnum()
                || type.getClassLoader() == null && type != Object.class && !type.isArray();
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    @SuppressWarnings("unchecked") // It is an array of that class.
    private static <T> T[] newArray(Class<T> type, int length) {
        return (T[]) Array.newInstance(type, length);
    }
}
