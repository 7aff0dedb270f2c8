package dev.sassafras.internal.host;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.WeakIdentityMap;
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

    private final long[] references;
    private final long[] numbers;
    private final int[] widths;
    /** 0 unless it is an array. */
    private final int elementBytes;

    private Shallow(Class<?> type) {
        List<DeclaredField> fields = new ArrayList<>();
        boolean isData = OF_THE_JVM.stream().noneMatch(other -> other.isAssignableFrom(type));
        for (Class<?> owner = type; owner != null && isData; owner = owner.getSuperclass()) {
            isData = !Residence.isHostResource(owner);
            DeclaredField.of(owner).stream().filter(field -> !field.isStatic()).forEach(fields::add);
        }
        if (!isData) {
            fields.clear();
        }
        this.isMutable = type.isArray() || fields.stream().anyMatch(field -> !field.isFinal());
        this.references = fields.stream()
                .filter(field -> DeclaredField.isReference(field.descriptor()))
                .mapToLong(DeclaredField::offset)
                .toArray();
        fields.removeIf(field -> DeclaredField.isReference(field.descriptor()));
        this.numbers = fields.stream().mapToLong(DeclaredField::offset).toArray();
        this.widths = fields.stream()
                .mapToInt(field -> DeclaredField.width(field.descriptor()))
                .toArray();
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
        return object instanceof Object[] array ? array[index] : Raw.getReference(object, references[index]);
    }

    /** The value must be of the class of the one that it replaces. */
    public void replaceReference(Object object, int index, Object value) {
        if (object instanceof Object[] array) {
            array[index] = value;
        } else {
            Raw.putReference(object, references[index], value);
        }
    }

    public Object copy(Object object) {
        if (elementBytes > 0) {
            int length = Array.getLength(object);
            Object copy = Array.newInstance(object.getClass().getComponentType(), length);
            System.arraycopy(object, 0, copy, 0, length);
            return copy;
        }
        Object copy = Raw.allocateInstance(object.getClass());
        for (long offset : references) {
            Raw.putReference(copy, offset, Raw.getReference(object, offset));
        }
        for (int i = 0; i < numbers.length; i++) {
            Raw.putBits(copy, numbers[i], widths[i], Raw.getBits(object, numbers[i], widths[i]));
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
        for (int i = 0; i < numbers.length; i++) {
            if (Raw.getBits(one, numbers[i], widths[i]) != Raw.getBits(other, numbers[i], widths[i])) {
                return false;
            }
        }
        return true;
    }
}
