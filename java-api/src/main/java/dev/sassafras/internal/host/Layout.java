package dev.sassafras.internal.host;

import dev.sassafras.internal.WeakIdentityMap;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.Classes;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Where the instance fields that one class declares lie, here and on a device. The bridge places them.
 *
 * @param ofView the {@link Abi#VIEW_FIELDS} if it has them. They exist only on a device, and are not among the members
 * @param end where a subclass's fields start on a device
 */
public record Layout(List<Member> members, List<Member> ofView, int end) {
    private static final Layout ROOT = new Layout(List.of(), List.of(), Abi.HEADER_BYTES);
    private static final WeakIdentityMap<Class<?>, Layout> CACHE = new WeakIdentityMap<>();

    /** One field. Those of {@code Class} exist only on a device, and have no host offset. */
    public record Member(
            String name,
            String descriptor,
            boolean isReference,
            boolean isFinal,
            int width,
            long hostOffset,
            int deviceOffset) {
        Member(DeclaredField field, int deviceOffset) {
            this(
                    field.name(),
                    field.descriptor(),
                    DeclaredField.isReference(field.descriptor()),
                    Modifier.isFinal(field.modifiers()),
                    DeclaredField.width(field.descriptor()),
                    field.offset(),
                    deviceOffset);
        }

        long bits(Object object) {
            return Raw.getBits(object, hostOffset, width);
        }
    }

    public static Layout of(Class<?> type) {
        return type.getSuperclass() == null ? ROOT : CACHE.get(type, Layout::compute);
    }

    /** The size of an instance on a device. */
    public int bytes() {
        return (int) align(end, Abi.OBJECT_ALIGNMENT);
    }

    /** Returns null if the class declares no such field. */
    public Member find(String name, String descriptor) {
        for (Member member : name.startsWith("$") && !ofView.isEmpty() ? ofView : members) {
            if (member.name().equals(name) && member.descriptor().equals(descriptor)) {
                return member;
            }
        }
        return null;
    }

    /** Rounds up to a multiple of a power of two. */
    public static long align(long offset, int alignment) {
        return (offset + alignment - 1) & -alignment;
    }

    private static Layout compute(Class<?> type) {
        List<DeclaredField> fields = type == Class.class ? new ArrayList<>() : DeclaredField.of(type, false);
        boolean isView = View.declaresFields(type);
        int members = type == Class.class ? Abi.CLASS_FIELDS.size() : fields.size();
        for (Abi.ClassField field :
                type == Class.class ? Abi.CLASS_FIELDS : isView ? Abi.VIEW_FIELDS : List.<Abi.ClassField>of()) {
            fields.add(new DeclaredField(field.name(), field.descriptor(), Modifier.FINAL, -1));
        }
        StringBuilder texts = new StringBuilder();
        for (DeclaredField field : fields) {
            texts.append(field.name()).append('.').append(field.descriptor()).append('.');
        }
        int[] offsets = Classes.layOut(of(type.getSuperclass()).end(), texts.toString());
        Map<Integer, Member> byOffset = new TreeMap<>();
        List<Member> ofView = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            Member member = new Member(fields.get(i), offsets[i]);
            if (i < members) {
                byOffset.put(offsets[i], member);
            } else {
                ofView.add(member);
            }
        }
        return new Layout(List.copyOf(byOffset.values()), List.copyOf(ofView), offsets[fields.size()]);
    }
}
