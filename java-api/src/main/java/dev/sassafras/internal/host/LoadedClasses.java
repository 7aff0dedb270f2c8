package dev.sassafras.internal.host;

import dev.sassafras.internal.jni.Classes;

/** What the JVM knows of a class's life, and tells no program. */
public final class LoadedClasses {
    private static final long REDEFINITIONS = Raw.objectFieldOffset(Class.class, "classRedefinedCount");

    private LoadedClasses() {}

    /** How often the class or one of its supertypes has been redefined. It grows in the same step as the code changes. */
    public static int redefinitions(Class<?> type) {
        return Raw.getInt(type, REDEFINITIONS);
    }

    /** Loads a class without initialising it. Returns null if that fails, as with an optional library. */
    public static Class<?> find(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }

    /** Links a class if it can be, without initialising it, and says whether it is linked. */
    public static boolean link(Class<?> type) {
        try {
            // Reflection links first.
            type.getConstructors();
            return true;
        } catch (LinkageError e) {
            // Either the class can never run, or it is linked and only a parameter's type is absent.
            return Classes.fields(type) != null;
        }
    }

    /** Whether the loader or one of its parents has a class of this name by now. It loads nothing. */
    public static boolean isLoaded(String name, ClassLoader loader) {
        for (ClassLoader each = loader; each != null; each = each.getParent()) {
            if (Raw.findLoadedClass(each, name) != null) {
                return true;
            }
        }
        return false;
    }

    public static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return type.getModule().isNamed() && (loader == null || loader == ClassLoader.getPlatformClassLoader());
    }
}
