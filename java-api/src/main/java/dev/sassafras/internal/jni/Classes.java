package dev.sassafras.internal.jni;

import java.util.List;

/** Reads class files, and classes as the JVM is running them. */
public final class Classes {
    /** A field that a class declares. */
    public record Field(String name, String descriptor, int modifiers) {}

    record Fields(List<Field> all) {}

    private Classes() {}

    /** Returns null if the file cannot be read as a class. */
    public static Fingerprints fingerprints(byte[] classFile, CompiledKernel.Dependency wanted) {
        NativeLibrary.load();
        long[] values = fingerprintsOfFile(classFile, String.join(".", wanted.members()), methods(wanted));
        return values == null ? null : new Fingerprints(values);
    }

    /** Returns null until the class is linked. */
    public static Fingerprints fingerprints(Class<?> type, CompiledKernel.Dependency wanted) {
        NativeLibrary.load();
        long[] values = fingerprintsOfLoaded(type, String.join(".", wanted.members()), methods(wanted));
        return values == null ? null : new Fingerprints(values);
    }

    /** Returns null until the class is linked. Unlike reflection, it loads no field's type. */
    public static List<Field> fields(Class<?> type) {
        NativeLibrary.load();
        byte[] fields = fieldsOf(type);
        return fields == null ? null : RecordReader.read(fields, Fields.class).all();
    }

    /**
     * Returns the class file that the JVM would run if the class were retransformed now, or null if it cannot be. That is
     * the running code, unless an agent has changed its mind or the JVM has kept older bytes for one.
     */
    public static byte[] classFile(Class<?> type) {
        NativeLibrary.load();
        return classFileOf(type);
    }

    /** Returns the internal names of the classes that a class file refers to; none if it cannot be read. */
    public static List<String> mentionedIn(byte[] classFile) {
        NativeLibrary.load();
        String names = mentionsOf(classFile);
        return names.isEmpty() ? List.of() : List.of(names.split(";"));
    }

    private static String methods(CompiledKernel.Dependency dependency) {
        StringBuilder methods = new StringBuilder();
        for (CompiledKernel.MethodCode code : dependency.methods()) {
            methods.append(code.method()).append('.');
        }
        return methods.toString();
    }

    private static native long[] fingerprintsOfFile(byte[] classFile, String members, String methods);

    private static native long[] fingerprintsOfLoaded(Class<?> type, String members, String methods);

    private static native byte[] fieldsOf(Class<?> type);

    private static native byte[] classFileOf(Class<?> type);

    private static native String mentionsOf(byte[] classFile);
}
