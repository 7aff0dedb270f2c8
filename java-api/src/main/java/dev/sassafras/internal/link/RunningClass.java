package dev.sassafras.internal.link;

import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LoadedClasses;
import dev.sassafras.internal.jni.Classes;
import dev.sassafras.internal.jni.CompiledKernel.Dependency;
import dev.sassafras.internal.jni.CompiledKernel.MethodCode;
import dev.sassafras.internal.jni.Fingerprints;

/**
 * Compares one class as the JVM runs it with what a kernel was made from.
 *
 * <p>The JVM shows declarations and bytecode at little cost. Exception tables and bootstrap methods are only in a class
 * file, so a method that has them is also looked up in one whose bytecode is the running one.
 */
final class RunningClass {
    /** Stands for one of the JDK's methods that a tool has rebuilt to do the same as before. */
    private static final long WRAPPED = 0;

    private final Class<?> type;
    private final Dependency dependency;
    private Fingerprints onDisk;
    private Fingerprints reconstituted;

    RunningClass(Class<?> type, Dependency dependency) {
        this.type = type;
        this.dependency = dependency;
    }

    /** Names the class, or a method of it, that differs; null if nothing does. */
    String difference() {
        Fingerprints running = Classes.fingerprints(type, dependency);
        if (running == null) {
            LoadedClasses.link(type);
            running = Classes.fingerprints(type, dependency);
        }
        if (running == null) {
            // None of its code can ever run, but arrays of it can exist.
            return onDisk() == null || fileAgrees() ? null : type.getName();
        }
        if (running.declarations() != dependency.declarations()) {
            return type.getName();
        }
        for (int i = 0; i < dependency.methods().size(); i++) {
            MethodCode code = dependency.methods().get(i);
            long instructions = running.methods().get(i).instructions();
            if (instructions == WRAPPED
                    ? !agrees(onDisk(), i)
                    : instructions != code.instructions()
                            || code.whole() != code.instructions() && !agrees(withTablesOf(i), i)) {
                return type.getName() + "."
                        + code.method().substring(0, code.method().indexOf('('));
            }
        }
        return null;
    }

    /** Whether compiling the class file again would give what the kernel has. */
    boolean fileAgrees() {
        boolean agrees = onDisk() != null && onDisk().declarations() == dependency.declarations();
        for (int i = 0; agrees && i < dependency.methods().size(); i++) {
            agrees = agrees(onDisk(), i);
        }
        return agrees;
    }

    /** Returns null if the loader gives no class file that can be read. */
    Fingerprints onDisk() {
        if (onDisk == null) {
            onDisk = read(ClassResources.classFile(type));
        }
        return onDisk;
    }

    /** The JDK's image cannot change under a running JVM, and asking for hundreds of its classes would be slow. */
    private Fingerprints withTablesOf(int method) {
        if (reconstituted == null && !LoadedClasses.isOfJdk(type)) {
            reconstituted = read(Classes.classFile(type));
        }
        long instructions = dependency.methods().get(method).instructions();
        return reconstituted != null && reconstituted.methods().get(method).instructions() == instructions
                ? reconstituted
                : onDisk();
    }

    private boolean agrees(Fingerprints file, int method) {
        return file != null
                && file.methods().get(method).whole()
                        == dependency.methods().get(method).whole();
    }

    private Fingerprints read(byte[] classFile) {
        return classFile == null ? null : Classes.fingerprints(classFile, dependency);
    }
}
