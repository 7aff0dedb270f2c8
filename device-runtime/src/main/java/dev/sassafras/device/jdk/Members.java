package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import java.lang.reflect.InvocationTargetException;

/**
 * The host's {@code Field}, {@code Method} and {@code Constructor} objects. The compiler makes the methods whose names are
 * in angle brackets. Whatever the JVM might refuse is left to it.
 */
@BySpecification
final class Members {
    private Members() {}

    @Replaces("java/lang/reflect/Field.get(Ljava/lang/Object;)Ljava/lang/Object;")
    static Object get(Object field, Object holder) {
        require(field, holder != null);
        return getFrom(holder, field);
    }

    @Replaces("java/lang/reflect/Field.set(Ljava/lang/Object;Ljava/lang/Object;)V")
    static void set(Object field, Object holder, Object value) {
        require(field, holder != null);
        setIn(holder, field, value);
    }

    @Replaces("java/lang/reflect/Method.invoke(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;")
    static Object invoke(Object method, Object receiver, Object[] arguments) {
        require(method, receiver != null);
        return invokeOn(receiver, method, arguments);
    }

    @Replaces("java/lang/reflect/Constructor.newInstance([Ljava/lang/Object;)Ljava/lang/Object;")
    static Object newInstance(Object constructor, Object[] arguments) {
        require(constructor, true);
        return construct(constructor, arguments);
    }

    static void wrap(Throwable thrown) throws InvocationTargetException {
        throw new InvocationTargetException(thrown);
    }

    static boolean isField(Object field, Class<?> owner, String name) {
        return fieldOwner(field) == owner && name.equals(fieldName(field));
    }

    /** The text has the names of the method, its result's type and its parameters' types, each before a semicolon. */
    static boolean isMethod(Object method, Class<?> owner, String text) {
        return methodOwner(method) == owner
                && endsWith(
                        text,
                        after(text, after(text, 0, methodName(method)), Classes.name(returnType(method))),
                        methodParameters(method));
    }

    static boolean isConstructor(Object constructor, Class<?> owner, String text) {
        return constructorOwner(constructor) == owner && endsWith(text, 0, constructorParameters(constructor));
    }

    private static boolean endsWith(String text, int place, Class<?>[] types) {
        for (Class<?> type : types) {
            place = after(text, place, Classes.name(type));
        }
        return place == text.length();
    }

    /** Gives -1 unless the name is at that place. */
    private static int after(String text, int place, String name) {
        int end = place + name.length();
        return text.startsWith(name, place) && text.startsWith(";", end) ? end + 1 : -1;
    }

    static int count(Object[] arguments) {
        return arguments == null ? 0 : arguments.length;
    }

    private static void require(Object member, boolean fits) {
        if (!isAccessible(member)) {
            inaccessible();
        } else if (!fits) {
            otherMember();
        }
    }

    @Alias("java/lang/Object.<get>(Ljava/lang/Object;)Ljava/lang/Object;")
    private static native Object getFrom(Object holder, Object field);

    @Alias("java/lang/Object.<set>(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;")
    private static native Object setIn(Object holder, Object field, Object value);

    @Alias("java/lang/Object.<invoke>(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;")
    private static native Object invokeOn(Object receiver, Object method, Object[] arguments);

    @Alias("java/lang/Object.<construct>(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;")
    private static native Object construct(Object constructor, Object[] arguments);

    @Alias("java/lang/reflect/AccessibleObject.override:Z")
    private static native boolean isAccessible(Object member);

    @Replaces("java/lang/reflect/Field.getDeclaringClass()Ljava/lang/Class;")
    @Alias("java/lang/reflect/Field.clazz:Ljava/lang/Class;")
    static native Class<?> fieldOwner(Object field);

    @Replaces("java/lang/reflect/Field.getName()Ljava/lang/String;")
    @Alias("java/lang/reflect/Field.name:Ljava/lang/String;")
    static native String fieldName(Object field);

    @Replaces("java/lang/reflect/Field.getType()Ljava/lang/Class;")
    @Alias("java/lang/reflect/Field.type:Ljava/lang/Class;")
    static native Class<?> fieldType(Object field);

    @Replaces("java/lang/reflect/Method.getDeclaringClass()Ljava/lang/Class;")
    @Alias("java/lang/reflect/Method.clazz:Ljava/lang/Class;")
    static native Class<?> methodOwner(Object method);

    @Replaces("java/lang/reflect/Method.getName()Ljava/lang/String;")
    @Alias("java/lang/reflect/Method.name:Ljava/lang/String;")
    static native String methodName(Object method);

    @Replaces("java/lang/reflect/Method.getReturnType()Ljava/lang/Class;")
    @Alias("java/lang/reflect/Method.returnType:Ljava/lang/Class;")
    static native Class<?> returnType(Object method);

    @Alias("java/lang/reflect/Method.parameterTypes:[Ljava/lang/Class;")
    private static native Class<?>[] methodParameters(Object method);

    @Replaces("java/lang/reflect/Constructor.getDeclaringClass()Ljava/lang/Class;")
    @Alias("java/lang/reflect/Constructor.clazz:Ljava/lang/Class;")
    static native Class<?> constructorOwner(Object constructor);

    @Alias("java/lang/reflect/Constructor.parameterTypes:[Ljava/lang/Class;")
    private static native Class<?>[] constructorParameters(Object constructor);

    @Refuses(what = "reflection that must check its caller's access", help = "call setAccessible(true) on the host")
    private static native void inaccessible();

    @Refuses(
            what = "reflection on anything but the instance fields, getters and setters of your own classes",
            help = "use that member directly, or do that part on the host")
    static native void otherMember();

    @Refuses(
            what =
                    "a constructor that is called by reflection, of a class that is not yours or that no class literal names,",
            help = "make the object with new, or on the host")
    static native void otherConstructor();
}
