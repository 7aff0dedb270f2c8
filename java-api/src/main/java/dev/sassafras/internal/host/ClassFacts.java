package dev.sassafras.internal.host;

import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;

/** What the bridge asks about a class, beyond its layout. */
public final class ClassFacts {
    private static final List<Class<?>> MANAGED = List.of(
            Thread.class,
            ThreadGroup.class,
            ClassLoader.class,
            Module.class,
            Reference.class,
            AccessibleObject.class,
            StackWalker.StackFrame.class);
    private static final List<String> MANAGED_PACKAGES = List.of("java.lang.invoke", "jdk.internal.vm");

    /** The fields that say which member a {@code Field}, a {@code Method} or a {@code Constructor} stands for. */
    private static final List<String> DESCRIBING =
            List.of("override", "clazz", "name", "type", "returnType", "parameterTypes");

    private static final List<String> DESCRIBING_HANDLE = List.of(
            "exact", "fieldOffset", "receiverType", "fieldType", "abase", "ashift", "arrayType", "componentType", "be");
    private static final int MAX_DIMENSIONS = 255;

    private ClassFacts() {}

    public static boolean hasArrayType(Class<?> element) {
        return element != void.class && element.getName().lastIndexOf('[') + 1 < MAX_DIMENSIONS;
    }

    /** Whether the JVM itself reads or writes the fields that this class declares, so that a copy would be wrong. */
    public static boolean isManagedByJvm(Class<?> type) {
        if (type.getClassLoader() != null || Throwable.class.isAssignableFrom(type)) {
            return false;
        }
        for (Class<?> managed : MANAGED) {
            if (managed.isAssignableFrom(type)) {
                return true;
            }
        }
        return MANAGED_PACKAGES.contains(type.getPackageName());
    }

    /**
     * As {@link #isManagedByJvm}, but the JVM's collectors allow for accesses of a referent through {@link Raw}, and what
     * a {@code VarHandle} is for never changes.
     */
    public static boolean isManagedByJvm(Class<?> owner, String field) {
        return isManagedByJvm(owner)
                && !(owner == Reference.class && field.equals("referent"))
                && !(Reference.class.isAssignableFrom(owner) && owner.getPackage() != Reference.class.getPackage())
                && !describesMember(owner, field);
    }

    public static boolean describesMember(Class<?> owner, String field) {
        return AccessibleObject.class.isAssignableFrom(owner) && DESCRIBING.contains(field)
                || VarHandle.class.isAssignableFrom(owner) && DESCRIBING_HANDLE.contains(field);
    }

    /** Whether an instance is more than its fields. */
    public static boolean isMadeOnlyByJvm(Class<?> type) {
        return type == Class.class || isManagedByJvm(type) && !Reference.class.isAssignableFrom(type);
    }

    /** The value of one of the reference fields that a {@code Class} object has on a device. */
    public static Object reference(Class<?> type, String field) {
        return switch (field) {
            case "name" -> type.getName();
            case "simpleName" -> type.getSimpleName();
            case "canonicalName" -> type.getCanonicalName();
            case "superclass" -> type.getSuperclass();
            case "componentType" -> type.getComponentType();
            case "enumConstants" -> Raw.getEnumConstantsShared(type);
            default -> throw new IllegalArgumentException(field);
        };
    }

    /** The value of one of its primitive fields, other than the type ids. */
    public static int primitive(Class<?> type, String field) {
        return switch (field) {
            case "modifiers" -> type.getModifiers();
            case "isArray" -> type.isArray() ? 1 : 0;
            case "isInterface" -> type.isInterface() ? 1 : 0;
            case "isPrimitive" -> type.isPrimitive() ? 1 : 0;
            case "selfComparable" -> isSelfComparable(type) ? 1 : 0;
            default -> throw new IllegalArgumentException(field);
        };
    }

    private static boolean isSelfComparable(Class<?> type) {
        if (!Comparable.class.isAssignableFrom(type)) {
            return false;
        }
        for (Type declared : type.getGenericInterfaces()) {
            if (declared instanceof ParameterizedType generic && generic.getRawType() == Comparable.class) {
                return generic.getActualTypeArguments()[0] == type;
            }
        }
        return false;
    }
}
