package dev.sassafras.device.jdk;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import java.util.Objects;

/** Arrays whose type is known only at run time. */
final class TypedArrays {
    private TypedArrays() {}

    @AlwaysInline
    @Replaces("java/util/Arrays.copyOf([Ljava/lang/Object;I)[Ljava/lang/Object;")
    static Object[] copyOf(Object[] original, int length) {
        return copy(original, 0, length, Raw.typeId(Objects.requireNonNull(original)));
    }

    @AlwaysInline
    @Replaces("java/util/Arrays.copyOf([Ljava/lang/Object;ILjava/lang/Class;)[Ljava/lang/Object;")
    static Object[] copyOf(Object[] original, int length, Class<?> arrayType) {
        return copy(original, 0, length, Classes.id(Objects.requireNonNull(arrayType)));
    }

    @AlwaysInline
    @Replaces("java/util/Arrays.copyOfRange([Ljava/lang/Object;II)[Ljava/lang/Object;")
    static Object[] copyOfRange(Object[] original, int from, int to) {
        int typeId = Raw.typeId(Objects.requireNonNull(original));
        if (to - from < 0) {
            throw new IllegalArgumentException(Messages.fill("# > #", from, to, 0));
        }
        return copy(original, from, to - from, typeId);
    }

    @AlwaysInline
    @Replaces("java/util/Arrays.copyOfRange([Ljava/lang/Object;IILjava/lang/Class;)[Ljava/lang/Object;")
    static Object[] copyOfRange(Object[] original, int from, int to, Class<?> arrayType) {
        if (to - from < 0) {
            throw new IllegalArgumentException(Messages.fill("# > #", from, to, 0));
        }
        return copy(original, from, to - from, Classes.id(Objects.requireNonNull(arrayType)));
    }

    @AlwaysInline
    private static Object[] copy(Object[] original, int from, int length, int typeId) {
        Object[] copy = newArray(typeId, length);
        System.arraycopy(original, from, copy, 0, Math.min(original.length - from, length));
        return copy;
    }

    @AlwaysInline
    @Replaces("java/lang/reflect/Array.newInstance(Ljava/lang/Class;I)Ljava/lang/Object;")
    static Object newInstance(Class<?> component, int length) {
        if (Classes.isPrimitive(Objects.requireNonNull(component))) {
            return newPrimitiveArray(component, length);
        }
        int typeId = Classes.arrayId(component);
        if (typeId == 0) {
            arrayOfUnknownArrayType();
        }
        return newArray(typeId, length);
    }

    @BySpecification
    @Replaces("java/lang/reflect/Array.newInstance(Ljava/lang/Class;[I)Ljava/lang/Object;")
    static Object newInstance(Class<?> component, int[] lengths) {
        Objects.requireNonNull(component);
        if (lengths.length == 0) {
            throw new IllegalArgumentException("Wrong number of dimensions");
        }
        for (int length : lengths) {
            if (length < 0) {
                throw new NegativeArraySizeException(Messages.fill("#", length, 0, 0));
            }
        }
        return newInstance(component, lengths, 0);
    }

    private static Object newInstance(Class<?> component, int[] lengths, int level) {
        Class<?> element = component;
        for (int inner = level + 1; inner < lengths.length; inner++) {
            element = newInstance(element, 0).getClass();
        }
        Object array = newInstance(element, lengths[level]);
        for (int k = 0; level + 1 < lengths.length && k < lengths[level]; k++) {
            ((Object[]) array)[k] = newInstance(component, lengths, level + 1);
        }
        return array;
    }

    private static Object[] newArray(int typeId, int length) {
        if (length < 0) {
            throw new NegativeArraySizeException(Messages.fill("#", length, 0, 0));
        }
        return Raw.newReferenceArray(typeId, length);
    }

    private static Object newPrimitiveArray(Class<?> component, int length) {
        if (component == void.class) {
            throw new IllegalArgumentException();
        }
        return component == int.class
                ? new int[length]
                : component == long.class
                        ? new long[length]
                        : component == double.class
                                ? new double[length]
                                : component == float.class
                                        ? new float[length]
                                        : component == byte.class
                                                ? new byte[length]
                                                : component == char.class
                                                        ? new char[length]
                                                        : component == short.class
                                                                ? new short[length]
                                                                : (Object) new boolean[length];
    }

    @Refuses(what = "Array.newInstance of an array type that the kernel never names", help = "make the array with new")
    private static native void arrayOfUnknownArrayType();
}
