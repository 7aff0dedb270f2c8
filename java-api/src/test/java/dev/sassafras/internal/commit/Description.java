package dev.sassafras.internal.commit;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Scratch;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.ArrayUse;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.FieldUse;
import dev.sassafras.internal.jni.Footprint;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Role;
import dev.sassafras.internal.jni.Slot;
import dev.sassafras.internal.jni.Type;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypeIds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds what the compiler would say about a kernel, with no code. Slot 0 is the first argument. */
final class Description {
    /** Shared, so that tests meet buffers that others have used. */
    private static final Scratch SCRATCH = new Scratch();

    final List<Slot> slots = new ArrayList<>(List.of(new Slot.ArgumentSlot(Role.KERNEL, Image.NONE)));
    final List<FieldUse> fields = new ArrayList<>();
    final List<CompiledKernel.ObservedType> observed = new ArrayList<>();

    private final List<Type> types = new ArrayList<>();
    private final List<ArrayUse> arrayUses = new ArrayList<>();
    private final List<CompiledKernel.ClosedType> closed = new ArrayList<>();
    private final List<CompiledKernel.InstanceSize> made = new ArrayList<>();

    int type(Class<?> type) {
        Type named = new Type.NamedType(type.getName());
        if (!types.contains(named)) {
            types.add(named);
        }
        return types.indexOf(named);
    }

    /** {@code mode} has an r for read and a w for written. */
    int arrayUse(String mode, int elements) {
        arrayUses.add(new ArrayUse(mode.contains("r"), mode.contains("w"), 0, elements));
        return arrayUses.size() - 1;
    }

    int field(Class<?> owner, String name, String mode) {
        return field(owner, name, mode, Image.NONE);
    }

    int field(Class<?> owner, String name, String mode, int arrayUse) {
        Layout.Member member = member(owner, name);
        fields.add(new FieldUse(
                type(owner),
                name,
                member.descriptor(),
                member.deviceOffset(),
                mode.contains("r"),
                mode.contains("w"),
                0,
                arrayUse));
        return fields.size() - 1;
    }

    void close(Class<?> base, Class<?>... known) {
        closed.add(new CompiledKernel.ClosedType(
                type(base), Arrays.stream(known).mapToInt(this::type).toArray()));
    }

    /** Returns the slot of the type's id. */
    int makes(Class<?> type) {
        if (!type.isArray()) {
            made.add(new CompiledKernel.InstanceSize(type(type), Layout.of(type).bytes()));
        }
        slots.add(new Slot.TypeIdSlot(type(type)));
        return slots.size() - 1;
    }

    /** For a graph that is only walked. */
    TransferPlan plan() {
        return plan(null);
    }

    TransferPlan plan(NativeDevice device) {
        int[] none = {};
        CompiledKernel compiled = new CompiledKernel(
                "test",
                Operation.FOR_EACH_INDEX,
                none,
                null,
                types,
                none,
                Abi.ROW_TESTS,
                closed,
                List.of(),
                made,
                none,
                slots,
                fields,
                arrayUses,
                false,
                true,
                observed,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                new Footprint(List.of(), List.of(), List.of(), null, null, true));
        LinkedKernel linked = new LinkedKernel(null, 0, compiled, getClass().getClassLoader());
        linked.prepare();
        return new TransferPlan(linked, new TypeIds(), SCRATCH, device, bytes -> device.allocate(bytes));
    }

    static Layout.Member member(Class<?> owner, String name) {
        return Layout.of(owner).members().stream()
                .filter(member -> member.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
