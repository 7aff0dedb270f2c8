package dev.sassafras.internal.types;

import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.ThrowableFields;
import dev.sassafras.internal.host.View;
import dev.sassafras.internal.jni.FieldUse;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.link.LinkedKernel;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What one kernel does with the fields of one class's instances, inherited fields included. */
public final class FieldPlan {
    private static final Member[] EMPTY = {};
    /** Their fields change only to hold what any thread would work out alike, such as a hash. */
    private static final List<Class<?>> CACHING =
            List.of(String.class, BigInteger.class, BigDecimal.class, Locale.class, Enum.class);

    public final Member[] all;
    /** The primitive fields that go up. */
    public final Member[] primitives;
    /** The references that the walk follows, and the access to an array found in each. */
    public final Member[] followed;

    public final int[] followedAccess;
    /** The references that are written but never read. */
    public final Member[] unsent;

    public final Member[] written;
    public final boolean writesReferences;
    /** For each of {@link #written}. */
    public final Sharing[] writtenSharing;
    /** The fields that it reads or writes. */
    public final List<Use> used = new ArrayList<>();
    /** The {@linkplain Sharing#bit set} of their ways of sharing. */
    public final int sharings;
    /** Whether it writes any that is more than a cache. */
    public final boolean changes;

    /** A field that is both read and written, or null. */
    public final Member updated;
    /** Whether every field is read, so that a clone made on the device is whole. */
    final boolean isWhole;
    /** A listed field that the JVM manages, or null. */
    public final String managedField;

    /** As {@link View#fieldsOf}. */
    public final List<Member> ofView;

    /** The access to a view's memory, beside that of the way by which the kernel came by the view. */
    public final int memoryAccess;

    private final Member[] listed;

    FieldPlan(Class<?> type, LinkedKernel kernel, ArrayAccesses accesses) {
        listed = new Member[kernel.compiled().fields().size()];
        List<Use> uses = new ArrayList<>();
        String managed = null;
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Use use : declaredBy(owner, kernel, accesses)) {
                uses.add(use);
                if ((use.read || use.written) && ClassFacts.isManagedByJvm(owner, use.member.name())) {
                    managed = owner.getName() + "." + use.member.name();
                }
            }
        }
        List<Member> every = new ArrayList<>();
        List<Member> copied = new ArrayList<>();
        List<Use> read = new ArrayList<>();
        List<Member> withheld = new ArrayList<>();
        List<Member> stored = new ArrayList<>();
        List<Sharing> storedSharing = new ArrayList<>();
        int ways = 0;
        boolean whole = true;
        boolean changing = false;
        boolean storesReferences = false;
        Member readAndStored = null;
        for (Use use : uses) {
            every.add(use.member);
            whole &= use.read;
            if (use.read || use.written) {
                used.add(use);
                ways |= use.sharing().bit();
            }
            if (use.written) {
                stored.add(use.member);
                changing |= !use.isCache;
                storedSharing.add(use.sharing());
                storesReferences |= use.member.isReference();
                readAndStored = use.read ? use.member : readAndStored;
            }
            if (!use.member.isReference()) {
                if (use.read || use.written) {
                    copied.add(use.member);
                }
            } else if (use.read) {
                // The JVM's backtrace means nothing to a kernel, which sees null.
                if (use.member != ThrowableFields.BACKTRACE) {
                    read.add(use);
                }
            } else if (use.written) {
                withheld.add(use.member);
            }
        }
        ofView = View.fieldsOf(type);
        int memory = ofView.isEmpty() ? -1 : Arrays.asList(listed).indexOf(ofView.get(0));
        memoryAccess = memory < 0
                ? ArrayAccesses.NONE
                : accesses.of(kernel.compiled().fields().get(memory).arrayUse());
        all = every.toArray(EMPTY);
        primitives = copied.toArray(EMPTY);
        unsent = withheld.toArray(EMPTY);
        written = stored.toArray(EMPTY);
        writtenSharing = storedSharing.toArray(new Sharing[0]);
        sharings = ways;
        writesReferences = storesReferences;
        updated = readAndStored;
        isWhole = whole;
        changes = changing;
        managedField = managed;
        followed = new Member[read.size()];
        followedAccess = new int[read.size()];
        for (int i = 0; i < followed.length; i++) {
            followed[i] = read.get(i).member;
            followedAccess[i] = read.get(i).access;
        }
    }

    /** Whether instances have the field with this index among the kernel's. */
    public boolean has(int field) {
        return listed[field] != null;
    }

    /** The field with this index among the kernel's, or null if instances lack it. */
    public Member listed(int field) {
        return listed[field];
    }

    /** The place among {@link #followed} of the field at this offset, or -1. */
    public int followedAt(int deviceOffset) {
        int place = followed.length - 1;
        while (place >= 0 && followed[place].deviceOffset() != deviceOffset) {
            place--;
        }
        return place;
    }

    private List<Use> declaredBy(Class<?> owner, LinkedKernel kernel, ArrayAccesses accesses) {
        List<Use> uses = new ArrayList<>();
        for (Member member : Layout.of(owner).members()) {
            uses.add(new Use(member, CACHING.contains(owner)));
        }
        int index = kernel.types().indexOf(owner);
        List<FieldUse> fields = kernel.compiled().fields();
        for (int field = 0; index != Image.NONE && field < fields.size(); field++) {
            FieldUse wanted = fields.get(field);
            if (wanted.owner() != index) {
                continue;
            }
            Member member = kernel.instanceField(owner, wanted);
            listed[field] = member;
            for (Use use : uses) {
                if (use.member == member) {
                    use.read |= wanted.read();
                    use.written |= wanted.written();
                    use.sharingBits |= use.isCache ? 0 : wanted.sharing();
                    use.access = accesses.union(use.access, accesses.of(wanted.arrayUse()));
                }
            }
        }
        return uses;
    }

    public static final class Use {
        public final Member member;
        public final boolean isCache;
        public boolean read;
        boolean written;
        int sharingBits;
        int access = ArrayAccesses.NONE;

        Use(Member member, boolean isCache) {
            this.isCache = isCache;
            this.member = member;
        }

        public Sharing sharing() {
            return Sharing.of(sharingBits);
        }
    }
}
