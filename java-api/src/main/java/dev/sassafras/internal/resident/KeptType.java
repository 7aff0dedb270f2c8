package dev.sassafras.internal.resident;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.ClassMap;
import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import java.util.ArrayList;
import java.util.List;

/** How the objects of one class are kept. Unlike a kernel's plan, it has every field that can travel. */
public final class KeptType {
    private static final ClassMap<KeptType> CACHE = new ClassMap<>();

    /** The references come first, so that the place of one is also the number of its edge. */
    final Member[] fields;

    final int references;
    /** The size on a device of an instance, or of an array's element. */
    final int bytes;

    final boolean isArray;
    final boolean isPrimitiveArray;
    final long hostElements;
    /** Whether no field of an instance ever changes, but for the hash that a string or an enum constant caches. */
    final boolean isFrozen;

    private KeptType(Class<?> type) {
        List<Member> members = new ArrayList<>();
        boolean frozen = !type.isArray();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            if (!ClassFacts.isManagedByJvm(owner) && !Residence.isHostResource(owner)) {
                members.addAll(Layout.of(owner).members());
                frozen &= owner == String.class || owner == Enum.class || owner == Class.class || isAllFinal(owner);
            }
        }
        members.sort((a, b) -> Boolean.compare(b.isReference(), a.isReference()));
        this.fields = members.toArray(new Member[0]);
        this.references = (int) members.stream().filter(Member::isReference).count();
        this.isFrozen = frozen;
        this.isArray = type.isArray();
        this.isPrimitiveArray = isArray && type.getComponentType().isPrimitive();
        this.hostElements = isArray ? Raw.arrayBaseOffset(type) : 0;
        this.bytes = isArray
                ? DeclaredField.width(type.getComponentType().descriptorString())
                : Layout.of(type).bytes();
    }

    public static KeptType of(Class<?> type) {
        return CACHE.get(type, KeptType::new);
    }

    /** The place of a field among those that travel, or -1. */
    public int indexOf(Member field) {
        for (int i = 0; i < fields.length; i++) {
            if (fields[i].equals(field)) {
                return i;
            }
        }
        return -1;
    }

    /** The set of these fields, as {@link KeptObject} stores it. */
    public long maskOf(Member[] members) {
        long mask = 0;
        for (Member member : members) {
            mask |= bit(indexOf(member));
        }
        return mask;
    }

    /** The last bit stands for all fields from there on. */
    static long bit(int field) {
        return 1L << Math.min(field, Long.SIZE - 1);
    }

    private static boolean isAllFinal(Class<?> owner) {
        return DeclaredField.of(owner).stream().allMatch(field -> field.isStatic() || field.isFinal());
    }
}
