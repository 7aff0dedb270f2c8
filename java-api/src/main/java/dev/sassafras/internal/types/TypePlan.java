package dev.sassafras.internal.types;

import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.link.KernelTypes;
import dev.sassafras.internal.link.LinkedKernel;
import java.lang.ref.WeakReference;
import java.util.List;

/** How the objects of one class travel, for one kernel on one device. */
public final class TypePlan {
    public enum Kind {
        INSTANCE,
        /** An instance of {@code Class}, whose fields on a device are made up. */
        CLASS,
        PRIMITIVE_ARRAY,
        REFERENCE_ARRAY
    }

    public final int id;
    /** Its place in the class table, which counts only the classes that the kernel has met. */
    public final int classIndex;
    /** The kernel's index for the type, or {@link Image#NONE}. */
    final int index;

    public final Kind kind;
    /** The size on a device of an instance, or of an array's element. */
    public final int bytes;
    /** Where a host array's elements start. */
    public final long hostElements;

    public final FieldPlan fields;
    /** Whether the kernel calls methods on such objects without having code for this class. */
    public final boolean isUnexpected;
    /** Whether a call may find that out only while it runs. */
    public final boolean mayLackCode;
    /**
     * Whether the kernel may tell such an object of the host from a copy. If not, one that it does not write may lie on
     * the device twice, and without its identity hash.
     */
    public final boolean isIdentityObserved;
    /** Why an object of this class that was made on a device cannot come to the host, or null. */
    public final String returnRefusal;

    private final WeakReference<Class<?>> type;

    TypePlan(Class<?> type, int id, int classIndex, LinkedKernel kernel, ArrayAccesses accesses) {
        this.type = new WeakReference<>(type);
        this.id = id;
        this.classIndex = classIndex;
        this.index = kernel.types().indexOf(type);
        this.fields = new FieldPlan(type, kernel, accesses);
        this.isUnexpected = isOutside(kernel.compiled().closedTypes(), type, kernel);
        this.mayLackCode = !type.isArray() && isOutside(kernel.compiled().openTypes(), type, kernel);
        this.isIdentityObserved = isAmong(kernel.compiled().observedTypes(), type);
        if (type.isArray()) {
            Class<?> element = type.getComponentType();
            this.kind = element.isPrimitive() ? Kind.PRIMITIVE_ARRAY : Kind.REFERENCE_ARRAY;
            this.bytes = element.isPrimitive() ? DeclaredField.width(element.descriptorString()) : Long.BYTES;
            this.hostElements = Raw.arrayBaseOffset(type);
        } else {
            this.kind = type == Class.class ? Kind.CLASS : Kind.INSTANCE;
            this.bytes = Layout.of(type).bytes();
            this.hostElements = 0;
        }
        this.returnRefusal = returnRefusal(type, kernel.compiled());
    }

    /** Null once the class is unloaded. */
    public Class<?> type() {
        return type.get();
    }

    /** Whether the walk may refuse such an object. */
    public boolean isSuspect() {
        return isUnexpected || fields.managedField != null || isView();
    }

    public boolean isView() {
        return !fields.ofView.isEmpty();
    }

    /** Whether one of the {@link ArrayAccesses} applies to such an object: to its elements, or to its memory. */
    public boolean hasElements() {
        return isArray() || isView();
    }

    public boolean isArray() {
        return kind == Kind.PRIMITIVE_ARRAY || kind == Kind.REFERENCE_ARRAY;
    }

    private static boolean isAmong(List<CompiledKernel.ObservedType> observedTypes, Class<?> type) {
        for (CompiledKernel.ObservedType observed : observedTypes) {
            for (Class<?> candidate : observed.exact() ? List.of(type) : TypeRow.supertypes(type)) {
                if (candidate.getName().equals(observed.name())) {
                    return true;
                }
            }
        }
        return false;
    }

    boolean isOutside(List<CompiledKernel.ClosedType> sets, Class<?> type, LinkedKernel kernel) {
        for (CompiledKernel.ClosedType closed : sets) {
            if (!KernelTypes.contains(closed.known(), index)
                    && TypeRow.isAssignable(type, closed.base(), kernel.types())) {
                return true;
            }
        }
        return false;
    }

    private String returnRefusal(Class<?> type, CompiledKernel kernel) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            if (ClassFacts.isMadeOnlyByJvm(owner)) {
                return "only the JVM can make a " + owner.getName();
            }
        }
        for (CompiledKernel.InstanceSize made : kernel.instanceSizes()) {
            if (made.type() == index) {
                return null;
            }
        }
        return fields.isWhole
                ? null
                : "it is a clone, and the kernel was compiled without all its fields. Name the class in"
                        + " @GpuKernel(types = ..) and compile again";
    }
}
