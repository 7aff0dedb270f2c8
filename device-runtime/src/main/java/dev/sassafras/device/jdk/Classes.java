package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Failures;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Types;
import dev.sassafras.internal.jni.Abi;
import java.security.PrivilegedAction;
import java.util.Objects;

/** What a {@code Class} can tell on a device, from the fields that the host fills in for it there. */
final class Classes {
    private static final int ENUM_FLAG = 0x4000;

    private Classes() {}

    @Replaces("java/lang/Class.getName()Ljava/lang/String;")
    @Alias("java/lang/Class.name:Ljava/lang/String;")
    static native String name(Class<?> self);

    @Replaces("java/lang/Class.getSimpleName()Ljava/lang/String;")
    @Alias("java/lang/Class.simpleName:Ljava/lang/String;")
    static native String simpleName(Class<?> self);

    @Replaces("java/lang/Class.getCanonicalName()Ljava/lang/String;")
    @Alias("java/lang/Class.canonicalName:Ljava/lang/String;")
    static native String canonicalName(Class<?> self);

    @Replaces("java/lang/Class.getSuperclass()Ljava/lang/Class;")
    @Alias("java/lang/Class.superclass:Ljava/lang/Class;")
    static native Class<?> superclass(Class<?> self);

    @Replaces("java/lang/Class.getComponentType()Ljava/lang/Class;")
    @Alias("java/lang/Class.componentType:Ljava/lang/Class;")
    static native Class<?> componentType(Class<?> self);

    @Replaces("java/lang/Class.getModifiers()I")
    @Alias("java/lang/Class.modifiers:I")
    static native int modifiers(Class<?> self);

    @Replaces("java/lang/Class.isArray()Z")
    @Alias("java/lang/Class.isArray:Z")
    static native boolean isArray(Class<?> self);

    @Replaces("java/lang/Class.isInterface()Z")
    @Alias("java/lang/Class.isInterface:Z")
    static native boolean isInterface(Class<?> self);

    @Replaces("java/lang/Class.isPrimitive()Z")
    @Alias("java/lang/Class.isPrimitive:Z")
    static native boolean isPrimitive(Class<?> self);

    @Replaces("java/lang/Class.getEnumConstantsShared()[Ljava/lang/Object;")
    static Object[] enumConstants(Class<?> self) {
        Object[] constants = constantsIfInitialized(self);
        if (constants == null && isEnum(self)) {
            Failures.failOutOfLine(Abi.FAILURE_UNINITIALIZED, Raw.site(), Raw.path(), id(self));
        }
        return constants;
    }

    @Alias("java/lang/Class.enumConstants:[Ljava/lang/Object;")
    private static native Object[] constantsIfInitialized(Class<?> self);

    @Alias("java/lang/Class.id:I")
    static native int id(Class<?> self);

    @Alias("java/lang/Class.arrayId:I")
    static native int arrayId(Class<?> self);

    @Alias("java/lang/Class.selfComparable:Z")
    static native boolean selfComparable(Class<?> self);

    @Replaces("java/lang/Class.isEnum()Z")
    static boolean isEnum(Class<?> self) {
        return (modifiers(self) & ENUM_FLAG) != 0 && superclass(self) == Enum.class;
    }

    @Replaces("java/lang/Class.getEnumConstants()[Ljava/lang/Object;")
    static Object[] copyOfEnumConstants(Class<?> self) {
        Object[] constants = enumConstants(self);
        return constants == null ? null : constants.clone();
    }

    @Replaces("java/lang/Class.isInstance(Ljava/lang/Object;)Z")
    static boolean isInstance(Class<?> self, Object object) {
        return object != null && Types.isAssignable(Raw.typeId(object), id(self));
    }

    @Replaces("java/lang/Class.isAssignableFrom(Ljava/lang/Class;)Z")
    static boolean isAssignableFrom(Class<?> self, Class<?> other) {
        return Types.isAssignable(id(Objects.requireNonNull(other)), id(self));
    }

    @Replaces("java/lang/Class.cast(Ljava/lang/Object;)Ljava/lang/Object;")
    static Object cast(Class<?> self, Object object) {
        if (object != null && !isInstance(self, object)) {
            throw new ClassCastException("Cannot cast "
                    .concat(name(object.getClass()))
                    .concat(" to ")
                    .concat(name(self)));
        }
        return object;
    }

    /** The compiler calls this where an image asks whether its parts are the JDK's own. */
    static Object loaderOfImagePart(Class<?> self) {
        return name(self).startsWith("java.") || name(self).startsWith("sun.awt.") ? null : otherLoader();
    }

    @Refuses(what = "making an image of parts that are not the JDK's", help = "make it on the host")
    private static native Object otherLoader();

    /** It calls this for {@code doPrivileged}, which does no more from JDK 24 on, or without a security manager. */
    static Object run(PrivilegedAction<?> action) {
        return action.run();
    }

    @Replaces("java/lang/Class.toString()Ljava/lang/String;")
    static String describe(Class<?> self) {
        return (isInterface(self) ? "interface " : isPrimitive(self) ? "" : "class ").concat(name(self));
    }

    @Replaces("java/lang/Enum.valueOf(Ljava/lang/Class;Ljava/lang/String;)Ljava/lang/Enum;")
    static Enum<?> enumConstant(Class<?> type, String name) {
        Object[] constants = enumConstants(Objects.requireNonNull(type));
        if (constants == null) {
            throw new IllegalArgumentException(name(type).concat(" is not an enum class"));
        }
        for (Object constant : constants) {
            if (((Enum<?>) constant).name().equals(name)) {
                return (Enum<?>) constant;
            }
        }
        if (name == null) {
            throw new NullPointerException("Name is null");
        }
        String typeName = String.valueOf(canonicalName(type));
        throw new IllegalArgumentException(
                "No enum constant ".concat(typeName).concat(".").concat(name));
    }

    @Replaces({
        "java/util/HashMap.comparableClassFor(Ljava/lang/Object;)Ljava/lang/Class;",
        "java/util/concurrent/ConcurrentHashMap.comparableClassFor(Ljava/lang/Object;)Ljava/lang/Class;"
    })
    static Class<?> comparableClassFor(Object key) {
        return key instanceof Comparable<?> && selfComparable(key.getClass()) ? key.getClass() : null;
    }
}
