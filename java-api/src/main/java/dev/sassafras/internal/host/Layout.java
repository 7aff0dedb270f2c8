package dev.sassafras.internal.host;

import dev.sassafras.internal.jni.Abi;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Where the instance fields that one class declares lie, here and on a device. The rule is the kernel image's.
 *
 * @param end where a subclass's fields start on a device
 */
public record Layout(List<Member> members, int end) {
    private static final Layout ROOT = new Layout(List.of(), Abi.HEADER_BYTES);
    private static final ClassMap<Layout> CACHE = new ClassMap<>();
    private static final Comparator<DeclaredField> ORDER = (a, b) -> {
        int byWidth = DeclaredField.width(b.descriptor()) - DeclaredField.width(a.descriptor());
        int byName = byWidth != 0 ? byWidth : byCodePoints(a.name(), b.name());
        return byName != 0 ? byName : byCodePoints(a.descriptor(), b.descriptor());
    };

    /** One field. Those of {@code Class} exist only on a device, and have no host offset. */
    public record Member(
            String name, String descriptor, boolean isReference, int width, long hostOffset, int deviceOffset) {}

    public static Layout of(Class<?> type) {
        return type.getSuperclass() == null ? ROOT : CACHE.get(type, Layout::compute);
    }

    /** The size of an instance on a device. */
    public int bytes() {
        return (int) align(end, Abi.OBJECT_ALIGNMENT);
    }

    /** Returns null if the class declares no such field. */
    public Member find(String name, String descriptor) {
        for (Member member : members) {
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

    private static int byCodePoints(String a, String b) {
        return Arrays.compare(a.codePoints().toArray(), b.codePoints().toArray());
    }

    private static Layout compute(Class<?> type) {
        List<DeclaredField> fields = new ArrayList<>();
        if (type == Class.class) {
            for (Abi.ClassField field : Abi.CLASS_FIELDS) {
                fields.add(new DeclaredField(field.name(), field.descriptor(), false, true, -1));
            }
        } else {
            for (DeclaredField field : DeclaredField.of(type)) {
                if (!field.isStatic()) {
                    fields.add(field);
                }
            }
        }
        fields.sort(ORDER);
        List<Member> members = new ArrayList<>();
        int end = of(type.getSuperclass()).end();
        for (DeclaredField field : fields) {
            int width = DeclaredField.width(field.descriptor());
            int offset = (int) align(end, width);
            boolean isReference = DeclaredField.isReference(field.descriptor());
            members.add(new Member(field.name(), field.descriptor(), isReference, width, field.offset(), offset));
            end = offset + width;
        }
        return new Layout(List.copyOf(members), end);
    }
}
