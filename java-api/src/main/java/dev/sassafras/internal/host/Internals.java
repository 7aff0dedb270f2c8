package dev.sassafras.internal.host;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.jni.NativeLibrary;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Reaches the JDK's private members, through the lookup that the JDK keeps for itself. */
final class Internals {
    static final MethodHandles.Lookup LOOKUP = NativeLibrary.load().trustedLookup();

    private Internals() {}

    static Class<?> jdkClass(String name) {
        try {
            return Class.forName(name, false, null);
        } catch (ClassNotFoundException e) {
            throw unsupported(name, e);
        }
    }

    static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
        try {
            return LOOKUP.unreflect(owner.getDeclaredMethod(name, parameters));
        } catch (ReflectiveOperationException e) {
            throw unsupported(owner.getName() + "." + name, e);
        }
    }

    /** Like {@link #method}, with {@code Object} in the place of every reference type. */
    static MethodHandle erasedMethod(Class<?> owner, String name, Class<?>... parameters) {
        MethodHandle method = method(owner, name, parameters);
        return method.asType(method.type().erase());
    }

    static Object staticValue(Class<?> owner, String name, Class<?> type) {
        MethodHandle getter;
        try {
            getter = LOOKUP.findStaticGetter(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw unsupported(owner.getName() + "." + name, e);
        }
        try {
            return getter.invoke();
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    private static DeviceException unsupported(String member, Exception cause) {
        return new DeviceException("Java " + Runtime.version() + " is not supported: it lacks " + member, cause);
    }
}
