package dev.sassafras.internal.types;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.link.KernelTypes;
import dev.sassafras.internal.link.LinkedKernel;
import java.io.Serializable;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What a {@link TypeTable} says of a class beyond its plan, in the forms that the {@code ROW_} constants describe.
 *
 * @param component 0 unless it is an array of references
 * @param references empty unless it has reference fields
 */
public record TypeRow(int component, int[] references, int[] supertypesAndName, byte[] tests) {
    /** It gives an id to every supertype, so that the row stays right whichever classes the kernel meets later. */
    static TypeRow of(Class<?> type, TypePlan plan, LinkedKernel kernel, TypeIds ids) {
        Set<Class<?>> supertypes = supertypes(type);
        String name = name(type);
        int[] list = new int[supertypes.size() + 2 + (name.length() + 1) / 2];
        int next = 0;
        for (Class<?> supertype : supertypes) {
            list[next++] = ids.assign(supertype);
        }
        list[next + 1] = name.length();
        for (int k = 0; k < name.length(); k++) {
            list[next + 2 + k / 2] |= name.charAt(k) << k % 2 * Character.SIZE;
        }
        int[] tested = kernel.compiled().testedTypes();
        byte[] tests = new byte[tested.length];
        for (int test = 0; test < tests.length; test++) {
            tests[test] = (byte) (isAssignable(type, tested[test], kernel.types()) ? 1 : 0);
        }
        int component = plan.kind == TypePlan.Kind.REFERENCE_ARRAY ? ids.assign(type.getComponentType()) : 0;
        return new TypeRow(component, references(plan), list, tests);
    }

    /** The name that a row gives. */
    public static String name(Class<?> type) {
        return (type.isArray() ? type.getComponentType() : type).getName();
    }

    /** Whether a class is assignable to one of the kernel's types. */
    static boolean isAssignable(Class<?> type, int target, KernelTypes types) {
        if (types.isLambda(target)) {
            return types.indexOf(type) == target;
        }
        Class<?> base = types.load(target);
        return base != null && base.isAssignableFrom(type);
    }

    /** All types that this one is assignable to, itself first (JLS 4.10). */
    public static Set<Class<?>> supertypes(Class<?> type) {
        Set<Class<?>> found = new LinkedHashSet<>();
        if (type.isArray()) {
            for (Class<?> element : supertypes(type.getComponentType())) {
                found.add(element.arrayType());
            }
            found.add(Cloneable.class);
            found.add(Serializable.class);
        } else {
            addDeclared(type, found);
        }
        if (!type.isPrimitive()) {
            found.add(Object.class);
        }
        return found;
    }

    private static void addDeclared(Class<?> type, Set<Class<?>> found) {
        if (type != null && found.add(type)) {
            addDeclared(type.getSuperclass(), found);
            for (Class<?> declared : type.getInterfaces()) {
                addDeclared(declared, found);
            }
        }
    }

    private static int[] references(TypePlan plan) {
        int[] offsets = new int[plan.fields.all.length + 1];
        int count = 0;
        for (Layout.Member field : plan.fields.all) {
            if (field.isReference()) {
                offsets[count++] = field.deviceOffset();
            }
        }
        offsets[count] = plan.bytes;
        return Arrays.copyOf(offsets, count == 0 ? 0 : count + 1);
    }
}
