package dev.sassafras.internal.host;

import dev.sassafras.internal.Throwables;
import java.lang.invoke.MethodHandle;

/** What the JVM knows of a class's life, and tells no program. */
public final class LoadedClasses {
    private static final long REDEFINITIONS = Raw.namedFieldOffset(Class.class, "classRedefinedCount");

    private LoadedClasses() {}

    /** How often the class or one of its supertypes has been redefined. It grows in the same step as the code changes. */
    public static int redefinitions(Class<?> type) {
        return Raw.getInt(type, REDEFINITIONS);
    }

    /** Links a class if it can be, without initialising it. */
    public static void link(Class<?> type) {
        try {
            // Reflection links first.
            type.getConstructors();
        } catch (LinkageError e) {
            // Either the class can never run, or it is linked and only a parameter's type is absent.
        }
    }

    /** Whether the loader or one of its parents has a class of this name by now. It loads nothing. */
    public static boolean isLoaded(String name, ClassLoader loader) {
        try {
            for (ClassLoader each = loader; each != null; each = each.getParent()) {
                if ((Object) Finder.FIND_LOADED.invokeExact((Object) each, (Object) name) != null) {
                    return true;
                }
            }
            return false;
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return type.getModule().isNamed() && (loader == null || loader == ClassLoader.getPlatformClassLoader());
    }

    /** Most programs never need it. */
    private static final class Finder {
        static final MethodHandle FIND_LOADED =
                Internals.erasedMethod(ClassLoader.class, "findLoadedClass", String.class);
    }
}
