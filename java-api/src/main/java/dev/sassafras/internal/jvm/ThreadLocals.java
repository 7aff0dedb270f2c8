package dev.sassafras.internal.jvm;

import static java.lang.invoke.MethodType.methodType;

import dev.sassafras.internal.Throwables;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;

/**
 * Takes the current thread's {@code ThreadLocal} values away, for which the JDK has no public method. It does without
 * the native library, as the whole device must.
 */
final class ThreadLocals {
    record Maps(Object plain, Object inheritable) {}

    static final Maps NONE = new Maps(null, null);

    /** Null if this JVM does not allow it. */
    private static final Handles HANDLES = Handles.find();

    /** A record, so that the JIT takes its fields for constants. */
    private record Handles(
            VarHandle plain,
            VarHandle inheritable,
            VarHandle size,
            MethodHandle inherit,
            MethodHandle registeredCaches,
            MethodHandle freeCaches) {
        private static final int TRUSTED = -1;

        static Handles find() {
            try {
                Lookup lookup = trustedLookup();
                Class<?> map = Class.forName("java.lang.ThreadLocal$ThreadLocalMap");
                Class<?> caches = Class.forName("jdk.internal.misc.TerminatingThreadLocal");
                Object registry = lookup.unreflectVarHandle(caches.getDeclaredField("REGISTRY"))
                        .get();
                MethodHandle entry = lookup.unreflect(map.getDeclaredMethod("getEntry", ThreadLocal.class));
                return new Handles(
                        lookup.findVarHandle(Thread.class, "threadLocals", map),
                        lookup.findVarHandle(Thread.class, "inheritableThreadLocals", map),
                        lookup.findVarHandle(map, "size", int.class),
                        lookup.findStatic(ThreadLocal.class, "createInheritedMap", methodType(map, map))
                                .asType(methodType(Object.class, Object.class)),
                        MethodHandles.insertArguments(entry, 1, registry)
                                .asType(methodType(Object.class, Object.class)),
                        lookup.findStatic(caches, "threadTerminated", methodType(void.class)));
            } catch (ReflectiveOperationException | RuntimeException e) {
                System.getLogger("dev.sassafras")
                        .log(
                                System.Logger.Level.WARNING,
                                "Indices that the JVM runs will share their thread's ThreadLocal values. Add the module"
                                        + " jdk.unsupported to give each its own",
                                e);
                return null;
            }
        }

        private static Lookup trustedLookup() throws ReflectiveOperationException {
            Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
            Object opened = factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                    .invoke(
                            factory.getMethod("getReflectionFactory").invoke(null),
                            Lookup.class,
                            Lookup.class.getDeclaredConstructor(Class.class, Class.class, int.class));
            return (Lookup) ((Constructor<?>) opened).newInstance(Object.class, null, TRUSTED);
        }
    }

    private ThreadLocals() {}

    /** The thread must have one. This takes three loads. */
    static boolean hasMoreThan(Thread thread, int count) {
        return HANDLES != null
                && ((int) HANDLES.size.get(HANDLES.plain.get(thread)) > count
                        || HANDLES.inheritable.get(thread) != null);
    }

    /** Null unless a thread that this one starts would inherit any. */
    static Object inheritable() {
        Object map = HANDLES == null ? null : HANDLES.inheritable.get(Thread.currentThread());
        return map == null || (int) HANDLES.size.get(map) == 0 ? null : map;
    }

    /** Those of a new thread, whose parent has these {@link #inheritable} ones. */
    static Maps inherit(Object inheritable) {
        try {
            return inheritable == null ? NONE : new Maps(null, HANDLES.inherit.invokeExact(inheritable));
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    /** Gives those that it had. */
    static Maps exchange(Thread thread, Maps maps) {
        if (HANDLES == null) {
            return NONE;
        }
        Maps old = new Maps(HANDLES.plain.get(thread), HANDLES.inheritable.get(thread));
        HANDLES.plain.set(thread, maps.plain);
        HANDLES.inheritable.set(thread, maps.inheritable);
        return old;
    }

    /** Drops those that it has for others. As when a thread ends, the native buffers that the JDK caches are freed. */
    static void end(Thread thread, Maps next) {
        try {
            if (HANDLES != null && HANDLES.registeredCaches.invokeExact(HANDLES.plain.get(thread)) != null) {
                HANDLES.freeCaches.invokeExact();
            }
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
        exchange(thread, next);
    }
}
