package dev.sassafras.internal.types;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.link.KernelTypes;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Builds the table from which compiled code learns about a type id. Ids that the kernel has not met get empty rows. */
public final class TypeTable {
    private TypeTable() {}

    /** {@code plans} is indexed by id, and has gaps. */
    static byte[] build(List<TypePlan> plans, int[] testedTypes, KernelTypes types, TypeIds ids) {
        int rowBytes = (int) Layout.align(Abi.ROW_TESTS + testedTypes.length, Integer.BYTES);
        ByteBuffer rows = ByteBuffer.allocate(plans.size() * rowBytes).order(ByteOrder.LITTLE_ENDIAN);
        Class<?>[] tested = new Class<?>[testedTypes.length];
        for (int test = 0; test < tested.length; test++) {
            tested[test] = types.isLambda(testedTypes[test]) ? null : types.load(testedTypes[test]);
        }
        List<Integer> lists = new ArrayList<>();
        for (TypePlan plan : plans) {
            Class<?> type = plan == null ? null : plan.type();
            if (type == null) {
                continue;
            }
            int row = plan.id * rowBytes;
            rows.putInt(row + Abi.ROW_NUMBER, plan.index == Image.NONE ? 0 : plan.index + 1);
            rows.putInt(row + Abi.ROW_SIZE, plan.bytes);
            if (plan.kind == TypePlan.Kind.REFERENCE_ARRAY) {
                rows.putInt(row + Abi.ROW_COMPONENT, ids.find(type.getComponentType()));
            } else if (Arrays.stream(plan.fields.all).anyMatch(Layout.Member::isReference)) {
                rows.putInt(row + Abi.ROW_COMPONENT, rows.capacity() + lists.size() * Integer.BYTES);
                Arrays.stream(plan.fields.all)
                        .filter(Layout.Member::isReference)
                        .forEach(field -> lists.add(field.deviceOffset()));
                lists.add(plan.bytes);
            }
            rows.putInt(row + Abi.ROW_SUPERTYPES, rows.capacity() + lists.size() * Integer.BYTES);
            for (Class<?> supertype : supertypes(type)) {
                if (ids.find(supertype) != 0) {
                    lists.add(ids.find(supertype));
                }
            }
            lists.add(0);
            addName(lists, name(type));
            for (int test = 0; test < tested.length; test++) {
                if (plan.index == testedTypes[test] || tested[test] != null && tested[test].isAssignableFrom(type)) {
                    rows.put(row + Abi.ROW_TESTS + test, (byte) 1);
                }
            }
        }
        ByteBuffer table = ByteBuffer.allocate(rows.capacity() + lists.size() * Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(rows);
        for (int item : lists) {
            table.putInt(item);
        }
        return table.array();
    }

    /** The name that a row gives. */
    public static String name(Class<?> type) {
        return (type.isArray() ? type.getComponentType() : type).getName();
    }

    private static void addName(List<Integer> lists, String name) {
        lists.add(name.length());
        for (int k = 0; k < name.length(); k += 2) {
            lists.add(name.charAt(k) | (k + 1 < name.length() ? name.charAt(k + 1) << Character.SIZE : 0));
        }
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
}
