package dev.sassafras.internal.link;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.Initialization;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.LoadedClasses;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.FieldUse;
import java.util.ArrayList;
import java.util.List;

/** Compares what a kernel was made from with the running classes. Classes that cannot be loaded are passed over. */
record Freshness(LinkedKernel kernel, CompiledKernel compiled, KernelTypes types) {
    void checkCode() {
        String cause = null;
        String unlikeItsFile = null;
        List<Class<?>> unlikeTheirFiles = new ArrayList<>();
        for (CompiledKernel.Dependency dependency : compiled.dependencies()) {
            Class<?> type = types.load(dependency.className());
            if (type == null) {
                continue;
            }
            RunningClass running = new RunningClass(type, dependency);
            String difference = running.difference();
            if (difference != null && running.fileAgrees()) {
                unlikeTheirFiles.add(type);
                // Mockito rewrites Object too, and the mocked class says more.
                unlikeItsFile = unlikeItsFile != null && LoadedClasses.isOfJdk(type) ? unlikeItsFile : difference;
            } else if (cause == null && (difference != null || !hasSameOptions(running, dependency))) {
                cause = LoadedClasses.isOfJdk(type)
                        ? type.getName() + " in Java " + Runtime.version()
                                + " is not as in the JDK that it was compiled for"
                        : type.getName() + " has changed since it was compiled";
            }
        }
        if (unlikeItsFile != null) {
            throw new UnfitKernel(
                    "The kernel " + compiled.name() + " was compiled from class files, but the JVM is running another "
                            + unlikeItsFile + ". An agent such as Mockito's, a debugger or jshell has redefined the"
                            + " class, or its file was rewritten after it was loaded. Use the device jvm, or start"
                            + " the program again without that change",
                    unlikeTheirFiles);
        }
        if (cause != null) {
            throw kernel.stale(cause);
        }
    }

    /** The JVM does not keep the annotation. */
    private boolean hasSameOptions(RunningClass running, CompiledKernel.Dependency dependency) {
        if (dependency.options() == 0) {
            return true;
        }
        if (running.onDisk() == null) {
            throw new DeviceException("Cannot check that the kernel " + compiled.name()
                    + " is up to date: the loader of " + dependency.className() + " does not give its class file");
        }
        return running.onDisk().options() == dependency.options();
    }

    /** Redefining a class does not run its new initialiser. */
    void checkExactStatics() {
        for (CompiledKernel.Dependency dependency : compiled.dependencies()) {
            for (CompiledKernel.ExactStatic exact : dependency.exactStatics()) {
                Class<?> owner = types.load(dependency.className());
                Object value = owner == null
                        ? null
                        : Raw.getReference(
                                owner,
                                kernel.staticField(owner, exact.field(), exact.descriptor())
                                        .offset());
                if (value != null && !value.getClass().getName().equals(exact.className())) {
                    throw new DeviceException("The kernel " + compiled.name() + " cannot read " + owner.getName() + "."
                            + exact.field() + ": the class has been redefined since its initialiser set that field."
                            + " Start the program again");
                }
            }
        }
    }

    /** A field's offset depends on every superclass, and on Java and the compiler having one rule. */
    void checkLayouts() {
        for (FieldUse use : compiled.fields()) {
            Class<?> owner = loadNamed(use.owner());
            if (owner != null) {
                kernel.instanceField(owner, use);
                checkSameMeaning(owner, use);
            }
        }
        for (CompiledKernel.InstanceSize size : compiled.instanceSizes()) {
            Class<?> type = loadNamed(size.type());
            if (type != null && Layout.of(type).bytes() != size.bytes()) {
                throw kernel.stale("the fields of " + type.getName() + " have changed");
            }
        }
    }

    void checkAssumptions() {
        for (CompiledKernel.Assumption assumption : compiled.assumptions()) {
            Class<?> owner = types.load(assumption.className());
            if (owner == null) {
                continue;
            }
            Initialization.run(owner);
            long value = integralValue(owner, kernel.staticField(owner, assumption.field(), null));
            if (value != assumption.value()) {
                throw new DeviceException("The kernel " + compiled.name() + " was compiled for a JVM in which "
                        + owner.getName() + "." + assumption.field() + " is " + assumption.value()
                        + ", but here it is " + value + ". Run without the JVM option that changes it");
            }
        }
    }

    /** A lambda's class is made only when it is needed, and checked then. */
    private Class<?> loadNamed(int type) {
        return types.isLambda(type) ? null : types.load(type);
    }

    /** The code takes what it finds in a field to be of the class that the kernel's loader gives for the name. */
    private void checkSameMeaning(Class<?> owner, FieldUse use) {
        String element = use.descriptor().substring(use.descriptor().lastIndexOf('[') + 1);
        if (!use.read() || !DeclaredField.isReference(element)) {
            return;
        }
        String name = element.substring(1, element.length() - 1).replace('/', '.');
        Class<?> declared = LoadedClasses.find(name, owner.getClassLoader());
        if (declared != null && types.hasNamesakeOf(declared)) {
            throw new DeviceException("The kernel " + compiled.name() + " cannot read " + owner.getName() + "."
                    + use.name() + ": their class loaders have different classes named " + name);
        }
    }

    private static long integralValue(Class<?> owner, DeclaredField field) {
        long bits = Raw.getBits(owner, field.offset(), DeclaredField.width(field.descriptor()));
        return switch (field.descriptor()) {
            case "B" -> (byte) bits;
            case "S" -> (short) bits;
            case "I" -> (int) bits;
            default -> bits;
        };
    }
}
