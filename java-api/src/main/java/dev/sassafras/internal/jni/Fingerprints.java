package dev.sassafras.internal.jni;

/** The hashes of one class that a {@link CompiledKernel.Dependency} holds, as {@code class-file} defines them. */
public final class Fingerprints {
    private static final int FIRST_METHOD = 2;

    private final long[] values;

    Fingerprints(long[] values) {
        this.values = values;
    }

    public long declarations() {
        return values[0];
    }

    /** Only a class file tells this. */
    public long options() {
        return values[1];
    }

    /** Takes an index into the dependency's methods. */
    public long instructions(int method) {
        return values[FIRST_METHOD + 2 * method];
    }

    /** With the exception table and the bootstrap methods, which only a class file tells. */
    public long whole(int method) {
        return values[FIRST_METHOD + 2 * method + 1];
    }

    /** Whether it is one of the JDK's that a tool has rebuilt to do the same as before. */
    public boolean isWrapped(int method) {
        return instructions(method) == 0;
    }
}
