package dev.sassafras.internal.jni;

import java.util.List;

/** Reads class files, and classes as the JVM is running them. */
public final class Classes {
    static {
        NativeLibrary.load();
    }

    private Classes() {}

    /** Returns null if the file cannot be read as a class. */
    public static Fingerprints fingerprints(byte[] classFile, CompiledKernel.Dependency wanted) {
        return fingerprintsOfFile(classFile, String.join(".", wanted.members()), methods(wanted));
    }

    /** Returns null until the class is linked. */
    public static Fingerprints fingerprints(Class<?> type, CompiledKernel.Dependency wanted) {
        return fingerprintsOfLoaded(type, String.join(".", wanted.members()), methods(wanted));
    }

    /** Returns null until the class is linked. Unlike reflection, it loads no field's type. */
    public static native List<LoadedMember> fields(Class<?> type);

    public static native List<LoadedMember> fieldsOfFile(byte[] classFile);

    /** Returns every {@code Class} that the JVM has loaded and linked. */
    public static native Object[] linked();

    /** Returns the texts in a class's constant pool, and the parts of its references to members, in order. */
    public static native List<String> constants(Class<?> type);

    /**
     * Returns the class file that the JVM would run if the class were retransformed now, or null if it cannot be. That is
     * the running code, unless an agent has changed its mind or the JVM has kept older bytes for one.
     */
    public static native byte[] classFile(Class<?> type);

    /** Returns the internal names of the classes that a class file refers to; none if it cannot be read. */
    public static native List<String> mentionedIn(byte[] classFile);

    /**
     * Returns where each of a class's own instance fields lies on a device, and then where they end.
     *
     * @param start where its superclass's fields end
     * @param fields each one's name and descriptor, with a dot after either
     */
    public static native int[] layOut(int start, String fields);

    private static String methods(CompiledKernel.Dependency dependency) {
        StringBuilder methods = new StringBuilder();
        for (CompiledKernel.MethodCode code : dependency.methods()) {
            methods.append(code.method()).append('.');
        }
        return methods.toString();
    }

    private static native Fingerprints fingerprintsOfFile(byte[] classFile, String members, String methods);

    private static native Fingerprints fingerprintsOfLoaded(Class<?> type, String members, String methods);
}
