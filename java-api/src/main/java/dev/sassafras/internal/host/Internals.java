package dev.sassafras.internal.host;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.jni.NativeLibrary;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Reaches the JDK's private members, through the lookup that the JDK keeps for itself. */
final class Internals {
    static final MethodHandles.Lookup LOOKUP = NativeLibrary.load().trustedLookup();
    static final Class<?> UNSAFE = jdkClass("jdk.internal.misc.Unsafe");
    private static final Object THE_UNSAFE = staticValue(UNSAFE, "theUnsafe", UNSAFE);

    private Internals() {}

    static MethodHandle method(String name, Class<?> owner, Class<?>... parameters) {
        try {
            return LOOKUP.unreflect(owner.getDeclaredMethod(name, parameters));
        } catch (ReflectiveOperationException e) {
            throw unsupported(owner.getName() + "." + name, e);
        }
    }

    /** The result is converted because some of these methods return an int in one release and a long in another. */
    static MethodHandle unsafeMethod(Class<?> result, String name, Class<?>... parameters) {
        MethodHandle method = method(name, UNSAFE, parameters).bindTo(THE_UNSAFE);
        return method.asType(method.type().changeReturnType(result));
    }

    static Object staticValue(Class<?> owner, String name, Class<?> type) {
        try {
            return LOOKUP.findStaticGetter(owner, name, type).invoke();
        } catch (Throwable e) {
            throw unsupported(owner.getName() + "." + name, e);
        }
    }

    static Class<?> jdkClass(String name) {
        try {
            return Class.forName(name, false, null);
        } catch (ClassNotFoundException e) {
            throw unsupported(e.getMessage(), e);
        }
    }

    private static DeviceException unsupported(String member, Throwable cause) {
        return new DeviceException("Java " + Runtime.version() + " is not supported: it lacks " + member, cause);
    }
}
