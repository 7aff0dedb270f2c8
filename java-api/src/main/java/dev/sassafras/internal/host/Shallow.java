package dev.sassafras.internal.host;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.WeakIdentityMap;
import dev.sassafras.internal.host.Layout.Member;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Copies and compares single objects of one class, without what they lead to. */
public final class Shallow {
    private static final WeakIdentityMap<Class<?>, Shallow> CACHE = new WeakIdentityMap<>();
    private static final List<Class<?>> OF_THE_JVM =
            List.of(Class.class, ClassLoader.class, Module.class, Thread.class, Reference.class);

    /** Whether it is an array, or has a field that is not final. */
    public final boolean isMutable;

    private final Member[] references;
    private final Member[] numbers;
    /** 0 unless it is an array. */
    private final int elementBytes;

    private Shallow(Class<?> type) {
        List<Member> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            if (OF_THE_JVM.contains(owner) || Residence.isHostResource(owner)) {
                fields.clear();
                break;
            }
            fields.addAll(Layout.of(owner).members());
        }
        this.isMutable = type.isArray() || !fields.stream().allMatch(Member::isFinal);
        this.references = fields.stream().filter(Member::isReference).toArray(Member[]::new);
        this.numbers = fields.stream().filter(field -> !field.isReference()).toArray(Member[]::new);
        this.elementBytes =
                type.isArray() ? DeclaredField.width(type.getComponentType().descriptorString()) : 0;
    }

    /** Threads, class loaders, open files and the like are shown as having no fields. */
    public static Shallow of(Class<?> type) {
        return CACHE.get(type, Shallow::new);
    }

    /** Roughly, and without a header. */
    public long bytes(Object object) {
        return elementBytes > 0
                ? (long) elementBytes * Array.getLength(object)
                : (long) Long.BYTES * (references.length + numbers.length);
    }

    public int referenceCount(Object object) {
        return object instanceof Object[] array ? array.length : references.length;
    }

    public Object reference(Object object, int index) {
        return object instanceof Object[] array
                ? array[index]
                : Raw.getReference(object, references[index].hostOffset());
    }

    /** The value must be of the class of the one that it replaces. */
    public void replaceReference(Object object, int index, Object value) {
        if (object instanceof Object[] array) {
            array[index] = value;
        } else {
            Raw.putReference(object, references[index].hostOffset(), value);
        }
    }

    public Object copy(Object object) {
        // C2 crashes on allocateInstance of a class that it knows to be an array's, even where that is never reached.
        if (object.getClass().isArray()) {
            int length = Array.getLength(object);
            Object copy = Array.newInstance(object.getClass().getComponentType(), length);
            System.arraycopy(object, 0, copy, 0, length);
            return copy;
        }
        Object copy = Raw.allocateInstance(object.getClass());
        for (int i = 0; i < references.length; i++) {
            replaceReference(copy, i, reference(object, i));
        }
        for (Member field : numbers) {
            Raw.putBits(copy, field.hostOffset(), field.width(), field.bits(object));
        }
        return copy;
    }

    public boolean areAlike(Object one, Object other) {
        if (elementBytes > 0 && !(one instanceof Object[])) {
            return Objects.deepEquals(one, other);
        }
        for (int i = referenceCount(one) - 1; i >= 0; i--) {
            if (reference(one, i) != reference(other, i)) {
                return false;
            }
        }
        for (Member field : numbers) {
            if (field.bits(one) != field.bits(other)) {
                return false;
            }
        }
        return true;
    }
}
