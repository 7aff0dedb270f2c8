package dev.sassafras.internal.types;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.FieldUse;
import dev.sassafras.internal.jni.Role;
import dev.sassafras.internal.jni.Slot;
import dev.sassafras.internal.link.LinkedKernel;
import java.lang.ref.WeakReference;

/** A slot of the launch block, with everything looked up that is the same for each launch. */
public sealed interface Root {
    record Argument(Role role, int access) implements Root {}

    record Text(String interned) implements Root {}

    /** The plan is null for a type that cannot be loaded. */
    record ClassObject(TypePlan plan) implements Root {}

    /** The plan is null for a type that cannot be loaded. */
    record TypeId(TypePlan plan) implements Root {}

    /** Whether threads may use a class. The reference holds null for one that cannot be loaded. */
    record Initialized(WeakReference<Class<?>> type) implements Root {}

    record Constant(long value) implements Root {}

    /** What the launch fills in after staging. */
    record Blank() implements Root {}

    record ClassTable() implements Root {}

    record Static(WeakReference<Class<?>> owner, long offset, FieldUse use, int access) implements Root {
        public boolean isReference() {
            return DeclaredField.isReference(use.descriptor());
        }

        public Object reference() {
            return Raw.getReference(owner.get(), offset);
        }

        public long bits() {
            return Raw.getBits(owner.get(), offset, width());
        }

        public Sharing sharing() {
            return Sharing.of(use.sharing());
        }

        public int width() {
            return DeclaredField.width(use.descriptor());
        }
    }

    static Root of(Slot slot, TransferPlan plan) {
        LinkedKernel kernel = plan.kernel;
        if (slot instanceof Slot.ArgumentSlot argument) {
            return new Argument(argument.role(), plan.accesses.of(argument.arrayUse()));
        } else if (slot instanceof Slot.StringSlot string) {
            return new Text(string.value().intern());
        } else if (slot instanceof Slot.ClassSlot named) {
            Class<?> type = kernel.types().load(named.type());
            return new ClassObject(type == null ? null : plan.of(type));
        } else if (slot instanceof Slot.TypeIdSlot named) {
            Class<?> type = kernel.types().load(named.type());
            for (CompiledKernel.InstanceSize made : kernel.compiled().instanceSizes()) {
                if (type == null && made.type() == named.type()) {
                    throw absent(kernel, "makes objects of " + kernel.types().name(named.type()));
                }
            }
            return new TypeId(type == null ? null : plan.of(type));
        } else if (slot instanceof Slot.StaticSlot field) {
            return ofStatic(field.field(), plan);
        } else if (slot instanceof Slot.InitializedSlot named) {
            return new Initialized(new WeakReference<>(kernel.types().load(named.owner())));
        } else if (slot instanceof Slot.HostOffsetSlot named) {
            Class<?> owner = kernel.types().load(named.owner());
            return new Constant(owner == null ? -1 : Raw.objectFieldOffset(owner, named.field()));
        } else if (slot instanceof Slot.SharedArraySlot) {
            return new Blank();
        }
        return new ClassTable();
    }

    private static Root ofStatic(FieldUse use, TransferPlan plan) {
        LinkedKernel kernel = plan.kernel;
        Class<?> owner = kernel.types().load(use.owner());
        String field = "the static field " + kernel.types().name(use.owner()) + "." + use.name();
        if (owner == null) {
            throw absent(kernel, "uses " + field);
        }
        if (use.written() && ClassFacts.isManagedByJvm(owner)) {
            throw new DeviceException(
                    "The kernel " + kernel.compiled().name() + " writes " + field + ", which only the JVM may change");
        }
        long offset = kernel.staticField(owner, use.name(), use.descriptor()).offset();
        return new Static(new WeakReference<>(owner), offset, use, plan.accesses.of(use.arrayUse()));
    }

    /** An absent class can have no instances from the host, but there is no right value to stand in for these. */
    private static DeviceException absent(LinkedKernel kernel, String need) {
        return new DeviceException("The kernel " + kernel.compiled().name() + " " + need
                + ", but that class cannot be loaded. Put it on the class path, or compile without it");
    }
}
