package dev.sassafras.internal.link;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.FieldUse;
import dev.sassafras.internal.jni.NativeLibrary;

/** Compares what a kernel was made from with the running classes. Classes that cannot be loaded are passed over. */
final class Freshness {
    private final LinkedKernel kernel;
    private final CompiledKernel compiled;
    private final KernelTypes types;

    Freshness(LinkedKernel kernel) {
        this.kernel = kernel;
        this.compiled = kernel.compiled();
        this.types = kernel.types();
    }

    void checkCode() {
        for (CompiledKernel.Dependency dependency : compiled.dependencies()) {
            Class<?> type = types.load(dependency.className());
            if (type == null) {
                continue;
            }
            byte[] classFile = ClassResources.classFile(type);
            if (classFile == null) {
                throw new DeviceException("Cannot check that the kernel " + compiled.name()
                        + " is up to date: the loader of " + type.getName() + " does not give its class file");
            }
            if (NativeLibrary.fingerprint(classFile, dependency.members()) != dependency.fingerprint()) {
                throw kernel.stale(
                        type.getClassLoader() == null
                                ? type.getName() + " in Java " + Runtime.version()
                                        + " is not as in the JDK that it was compiled for"
                                : type.getName() + " has changed since it was compiled");
            }
        }
    }

    /** An agent may have added fields that the class files do not show. */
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
            LinkedKernel.initialize(owner);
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
        Class<?> declared;
        try {
            declared = Class.forName(name, false, owner.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            return;
        }
        if (types.hasNamesakeOf(declared)) {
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
