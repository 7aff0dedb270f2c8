package dev.sassafras.internal.jvm;

import dev.sassafras.internal.Residence;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * Looks into objects without the native library. It sees arrays, the fields that reflection opens, and what the JDK's
 * own containers give out.
 */
final class Reflected {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type;
                    owner != null && !isJdk(owner) && !Residence.isHostResource(owner);
                    owner = owner.getSuperclass()) {
                fields.addAll(openFields(owner));
            }
            return fields;
        }
    };

    private Reflected() {}

    /** The roots and all that they lead to. It does not look into what graphs may share. */
    static List<Object> reachable(List<Object> roots) {
        Set<Object> seen = newSet();
        List<Object> found = new ArrayList<>();
        Consumer<Object> visitor = object -> {
            if (object != null && seen.add(object)) {
                found.add(object);
            }
        };
        roots.forEach(visitor);
        for (int next = 0; next < found.size(); next++) {
            if (!Residence.isValue(found.get(next))) {
                visitParts(found.get(next), visitor);
            }
        }
        return found;
    }

    /** So many of the nearest, found with no call of the program's code and no copy of a large container. */
    static List<Object> near(List<Object> roots, int most) {
        List<Object> found = new ArrayList<>(roots);
        Consumer<Object> visitor = object -> {
            if (object != null && found.size() < most) {
                found.add(object);
            }
        };
        for (int next = 0; next < found.size(); next++) {
            Object object = found.get(next);
            if (object instanceof Object[] array) {
                Arrays.asList(array).subList(0, Math.min(array.length, 2)).forEach(visitor);
            } else if (object != null) {
                visitFields(object, visitor);
            }
        }
        return found;
    }

    /** Whether it is known that the object itself can change. */
    static boolean isMutable(Object object) {
        Class<?> type = object.getClass();
        if (type.isArray()) {
            return Array.getLength(object) > 0;
        } else if (Residence.isValue(object)) {
            return false;
        } else if (isJdk(type)) {
            boolean isView = type.getName().startsWith("java.util.ImmutableCollections$")
                    || type.getName().startsWith("java.util.Collections$");
            return object instanceof Buffer
                    || type.getPackageName().equals(AtomicReference.class.getPackageName())
                    || !isView && (object instanceof Collection || object instanceof Map);
        }
        return FIELDS.get(type).stream().anyMatch(field -> !Modifier.isFinal(field.getModifiers()));
    }

    static Set<Object> newSet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    private static void visitParts(Object object, Consumer<Object> visitor) {
        if (object instanceof Object[] array) {
            Arrays.asList(array).forEach(visitor);
        } else if (isJdk(object.getClass())) {
            visitContents(object, visitor);
        }
        visitFields(object, visitor);
    }

    private static void visitFields(Object object, Consumer<Object> visitor) {
        for (Field field : FIELDS.get(object.getClass())) {
            if (!field.getType().isPrimitive()) {
                try {
                    visitor.accept(field.get(object));
                } catch (IllegalAccessException e) {
                    throw new AssertionError("The field was opened", e);
                }
            }
        }
    }

    /** A container that another thread is changing may fail in any way, and then counts as empty. */
    private static Object[] elements(Collection<?> collection) {
        try {
            return collection.toArray();
        } catch (RuntimeException e) {
            return new Object[0];
        }
    }

    private static void visitContents(Object object, Consumer<Object> visitor) {
        if (object instanceof Collection<?> collection) {
            Arrays.asList(elements(collection)).forEach(visitor);
        } else if (object instanceof Map<?, ?> map) {
            visitContents(map.keySet(), visitor);
            visitContents(map.values(), visitor);
        } else if (object instanceof Optional<?> optional) {
            optional.ifPresent(visitor);
        } else if (object instanceof AtomicReference<?> reference) {
            visitor.accept(reference.get());
        }
    }

    private static List<Field> openFields(Class<?> owner) {
        try {
            return Arrays.stream(owner.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible())
                    .toList();
        } catch (LinkageError e) {
            // The type of some field belongs to an absent library.
            return List.of();
        }
    }

    private static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }
}
