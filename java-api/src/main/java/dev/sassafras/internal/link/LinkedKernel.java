package dev.sassafras.internal.link;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.Initialization;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.LoadedClasses;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.FieldUse;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.jni.Program;
import dev.sassafras.internal.jni.Slot;
import dev.sassafras.internal.jni.Traces;
import dev.sassafras.internal.launch.Launch;

/** A kernel of an image, together with the class loader that gives its names their meaning. */
public final class LinkedKernel {
    private final Image image;
    private final int index;
    private final CompiledKernel compiled;
    private final KernelTypes types;
    private final Traces[] traces;
    private volatile Redefinitions redefinitions;
    /** Their count when the kernel was last found to be fresh. */
    private volatile long preparedAt = -1;

    /** {@code compiled} is the kernel at {@code index} in the image. */
    public LinkedKernel(Image image, int index, CompiledKernel compiled, ClassLoader loader) {
        this.image = image;
        this.index = index;
        this.compiled = compiled;
        this.types = new KernelTypes(compiled, loader);
        this.traces = new Traces[compiled.variants().size()];
    }

    /** As {@link NativeDevice#load}. */
    public Program loadOn(NativeDevice device, int variant, boolean collects) {
        return device.load(image, index, variant, collects);
    }

    public CompiledKernel compiled() {
        return compiled;
    }

    public KernelTypes types() {
        return types;
    }

    public synchronized Traces traces(int variant) {
        if (traces[variant] == null) {
            traces[variant] = image.traces(index, variant);
        }
        return traces[variant];
    }

    /**
     * Refuses the kernel if it is stale, and initialises its classes. This holds no lock, since an initialiser may
     * itself launch a kernel.
     */
    public void prepare() {
        long count = redefinitions();
        if (count == preparedAt) {
            return;
        }
        Freshness freshness = new Freshness(this, compiled, types);
        freshness.checkCode();
        freshness.checkLayouts();
        freshness.checkExactStatics();
        for (int type : compiled.initialized()) {
            Class<?> loaded = types.isLambda(type) ? null : types.load(type);
            if (loaded != null && !loaded.isPrimitive() && LoadedClasses.link(loaded)) {
                Initialization.run(loaded);
            }
        }
        freshness.checkAssumptions();
        preparedAt = count;
    }

    /** A number that grows whenever the JVM changes code that the kernel holds. */
    long redefinitions() {
        if (redefinitions == null) {
            redefinitions = new Redefinitions(compiled, types);
        }
        return redefinitions.count();
    }

    /** Finds a listed instance field in its owner, and checks that it lies where the code expects. */
    public Layout.Member instanceField(Class<?> owner, FieldUse use) {
        Layout.Member member = Layout.of(owner).find(use.name(), use.descriptor());
        if (member == null || member.deviceOffset() != use.offset()) {
            throw stale("the fields of " + owner.getName() + " have changed");
        }
        return member;
    }

    /** How the kernel uses the array that a parameter leads to. */
    public int arrayUse(Parameter parameter) {
        if (parameter.fields().length > 0) {
            return lastField(parameter).arrayUse();
        }
        Slot root = compiled.slots().get(parameter.slot());
        return root instanceof Slot.StaticSlot named ? named.field().arrayUse() : ((Slot.ArgumentSlot) root).arrayUse();
    }

    /** The field that holds a parameter, or whose array it measures; null if a slot does. */
    public FieldUse lastField(Parameter parameter) {
        int[] fields = parameter.fields();
        return fields.length == 0 ? null : compiled.fields().get(fields[fields.length - 1]);
    }

    /** Whether a parameter is a view's memory, or the size of that. */
    public boolean isMemory(Parameter parameter) {
        return isOfJdk(lastField(parameter), "$memory");
    }

    /** Whether a buffer is big-endian unless the parameter is 0. */
    public boolean isByteOrder(Parameter parameter) {
        FieldUse field = lastField(parameter);
        return isOfJdk(field, "$swaps") || isOfJdk(field, "bigEndian") && isOfBuffer(field);
    }

    public boolean isOfBuffer(FieldUse field) {
        return types.name(field.owner()).startsWith("java.nio.");
    }

    private boolean isOfJdk(FieldUse field, String name) {
        return field != null
                && field.name().equals(name)
                && (isOfBuffer(field) || types.name(field.owner()).startsWith("jdk.internal."));
    }

    /** Finds a static field; a null descriptor matches any. */
    public DeclaredField staticField(Class<?> owner, String name, String descriptor) {
        for (DeclaredField field : DeclaredField.of(owner, true)) {
            if (field.name().equals(name)
                    && (descriptor == null || field.descriptor().equals(descriptor))) {
                return field;
            }
        }
        throw stale(owner.getName() + " no longer has the static field " + name);
    }

    public DeviceException stale(String cause) {
        return new UnfitKernel("The compiled kernel " + compiled.name() + " is stale: " + cause
                + ". Run `sassafras compile` again, with the classes and the JDK that the program runs with");
    }

    /** The code may have a combiner compiled in and never look at the object, so the walk cannot check this. */
    void requireCompanions(Launch launch) {
        for (CompiledKernel.Companion companion : compiled.companions()) {
            Class<?> type = launch.argument(companion.role()).getClass();
            if (!KernelTypes.contains(companion.classes(), types.indexOf(type))) {
                throw new UnfitKernel(
                        "The kernel " + compiled.name() + " was not compiled together with " + Subjects.describe(type)
                                + ", which it is launched with. Give both to one `sassafras compile`",
                        type);
            }
        }
    }
}
