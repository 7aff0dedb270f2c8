package dev.sassafras.internal.resident;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.WeakIdentityMap;
import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.View;
import dev.sassafras.internal.jni.Abi;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** How the objects of one class are kept. Unlike a kernel's plan, it has every field that can travel. */
public final class KeptType {
    private static final WeakIdentityMap<Class<?>, KeptType> CACHE = new WeakIdentityMap<>();
    /** The fields in which the JDK's maps keep a view once it has been asked for. */
    private static final Pattern VIEWS =
            Pattern.compile("(keySet|values|entrySet|navigableKeySet|descendingKeySet|descendingMap)(View)?");

    /** The references come first, so that the place of one is also the number of its edge. */
    final Member[] fields;

    final int references;

    /** As {@link View#fieldsOf}. Of these only the memory is among the fields, as the last reference. */
    final List<Member> ofView;

    /** The size on a device of an instance, or of an array's element. */
    final int bytes;

    public final boolean isArray;
    final boolean isPrimitiveArray;
    final boolean isReferenceArray;
    final long hostElements;
    /** See {@link Residence#isValue}. */
    final boolean isValue;
    /** Whether no field of an instance ever changes, but for the hash that a string or an enum constant caches. */
    final boolean isFrozen;

    private final boolean isContainer;
    /** The fields that merely reading an object on the host may fill. A kernel that finds one empty fills its own. */
    private final Set<Member> caches = new HashSet<>();

    private volatile Union lastUnion = new Union(null, null, null);

    private record Union(BitSet first, BitSet second, BitSet both) {}

    private KeptType(Class<?> type) {
        List<Member> members = new ArrayList<>();
        boolean frozen = !type.isArray();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            if (!ClassFacts.isManagedByJvm(owner) && !Residence.isHostResource(owner)) {
                members.addAll(Layout.of(owner).members());
                caches.addAll(cachesOf(owner));
                frozen &= owner == String.class || owner == Enum.class || isAllFinal(owner);
                continue;
            }
            for (Member member : Layout.of(owner).members()) {
                if (ClassFacts.describesMember(owner, member.name())) {
                    members.add(member);
                }
            }
        }
        this.ofView = View.fieldsOf(type);
        if (!ofView.isEmpty()) {
            members.add(ofView.get(0));
            frozen = false;
        }
        members.sort((a, b) -> Boolean.compare(b.isReference(), a.isReference()));
        this.fields = members.toArray(new Member[0]);
        this.references = (int) members.stream().filter(Member::isReference).count();
        this.isFrozen = frozen;
        this.isContainer = Collection.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type)
                || Appendable.class.isAssignableFrom(type);
        this.isArray = type.isArray();
        this.isPrimitiveArray = isArray && type.getComponentType().isPrimitive();
        this.isReferenceArray = isArray && !isPrimitiveArray;
        this.isValue = Enum.class.isAssignableFrom(type) || Residence.isValueClass(type);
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

    /** The places of those of these fields to which a write by the host needs an upload. */
    public BitSet watchedAmong(List<Member> members) {
        BitSet watched = new BitSet();
        for (Member member : members) {
            if (indexOf(member) >= 0 && !caches.contains(member)) {
                watched.set(indexOf(member));
            }
        }
        return watched;
    }

    /** The size on a device of a field or an element. */
    int width(int place) {
        return isArray ? bytes : fields[place].width();
    }

    long deviceOffset(int place) {
        return isArray ? Abi.ARRAY_DATA + (long) place * bytes : fields[place].deviceOffset();
    }

    /** Changes neither set, and gives many objects the same result. The first may be null. */
    BitSet union(BitSet first, BitSet second) {
        if (first == null || first.equals(second)) {
            return second;
        }
        Union union = lastUnion;
        if (union.first() != first || union.second() != second) {
            BitSet both = (BitSet) first.clone();
            both.or(second);
            union = new Union(first, second, both.equals(first) ? first : both);
            lastUnion = union;
        }
        return union.both();
    }

    /** Whether a write to the field follows from what the object held, as one to a collection's size does. */
    boolean isBookkeeping(int field) {
        return isContainer && !caches.contains(fields[field]);
    }

    private static List<Member> cachesOf(Class<?> owner) {
        boolean isMap = owner.getClassLoader() == null && Map.class.isAssignableFrom(owner);
        return Layout.of(owner).members().stream()
                .filter(member -> Residence.isValueClass(owner)
                        || isMap
                                && member.descriptor().startsWith("Ljava/util/")
                                && VIEWS.matcher(member.name()).matches())
                .toList();
    }

    private static boolean isAllFinal(Class<?> owner) {
        return Layout.of(owner).members().stream().allMatch(Member::isFinal);
    }
}
