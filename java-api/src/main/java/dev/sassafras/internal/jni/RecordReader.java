package dev.sassafras.internal.jni;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Fills records from the CBOR (RFC 8949) that the native library makes of Rust values. That input is trusted: the
 * library has decoded the stored image and encoded it again.
 *
 * <p>A struct or a tuple is a record with the same components in the same order. An enum is a Java enum, or a sealed
 * interface with a record for each variant, named after the variant and then the interface. Names may differ in case
 * and underscores, and {@code class} is {@code className}; any other difference is an error.
 */
final class RecordReader {
    private static final int NEGATIVE = 1;
    private static final int TEXT = 3;
    private static final int MAP = 5;
    private static final byte TRUE = (byte) 0xf5;
    private static final byte NULL = (byte) 0xf6;

    private static final ClassValue<Layout> LAYOUTS = new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
            return new Layout(type);
        }
    };

    private final byte[] bytes;
    private int position;

    private RecordReader(byte[] bytes) {
        this.bytes = bytes;
    }

    static <T> T read(byte[] cbor, Class<T> type) {
        return type.cast(new RecordReader(cbor).value(type, null));
    }

    /** Does the reflection that reading this type, which must not hold itself, will need. */
    static void prepare(Class<?> type) {
        if (type != null && (type.isRecord() || type.isInterface() && type.isSealed())) {
            Layout layout = LAYOUTS.get(type);
            for (int i = 0; i < layout.types.length; i++) {
                prepare(layout.types[i]);
                prepare(layout.elements[i]);
            }
        }
    }

    /** Reads a value; {@code element} is the type of a list's elements. */
    private Object value(Class<?> type, Class<?> element) {
        if (bytes[position] == NULL) {
            position++;
            return type == int.class ? Integer.valueOf(Image.NONE) : null;
        } else if (type == int.class) {
            return (int) integer();
        } else if (type == String.class) {
            return majorType() == TEXT ? text() : utf16();
        } else if (type == boolean.class) {
            return bytes[position++] == TRUE;
        } else if (type == long.class) {
            return integer();
        } else if (type == int[].class) {
            return integers();
        } else if (type == List.class) {
            return list(element);
        } else if (type.isInterface()) {
            return variant(type);
        } else if (type.isEnum()) {
            return constant(type);
        }
        return record(LAYOUTS.get(type));
    }

    private Object record(Layout layout) {
        boolean named = majorType() == MAP;
        Object[] values = new Object[(int) argument()];
        if (values.length != layout.names.length) {
            throw mismatch(layout.constructor.getDeclaringClass(), values.length + " components");
        }
        for (int i = 0; i < values.length; i++) {
            if (named && layout.checked) {
                int length = (int) argument();
                position += length;
            } else if (named) {
                String name = text();
                if (!sameName(name.equals("class") ? "className" : name, layout.names[i])) {
                    throw mismatch(layout.constructor.getDeclaringClass(), name + " as component " + i);
                }
            }
            values[i] = value(layout.types[i], layout.elements[i]);
        }
        layout.checked = true;
        return layout.make(values);
    }

    private Object variant(Class<?> type) {
        boolean empty = majorType() == TEXT;
        if (!empty) {
            argument();
        }
        String name = text();
        Layout layout = LAYOUTS.get(type).variant(type, name);
        if (empty) {
            return layout.make();
        }
        return layout.types.length == 1 ? layout.make(value(layout.types[0], layout.elements[0])) : record(layout);
    }

    private Object constant(Class<?> type) {
        String name = text();
        for (Object constant : type.getEnumConstants()) {
            if (sameName(name, constant.toString())) {
                return constant;
            }
        }
        throw mismatch(type, name);
    }

    private List<Object> list(Class<?> element) {
        Object[] items = new Object[(int) argument()];
        for (int i = 0; i < items.length; i++) {
            items[i] = value(element, null);
        }
        return Collections.unmodifiableList(Arrays.asList(items));
    }

    private int[] integers() {
        int[] values = new int[(int) argument()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (int) integer();
        }
        return values;
    }

    private String utf16() {
        char[] units = new char[(int) argument()];
        for (int i = 0; i < units.length; i++) {
            units[i] = (char) argument();
        }
        return new String(units);
    }

    private String text() {
        int length = (int) argument();
        position += length;
        return new String(bytes, position - length, length, StandardCharsets.UTF_8);
    }

    private long integer() {
        return majorType() == NEGATIVE ? ~argument() : argument();
    }

    private int majorType() {
        return (bytes[position] & 0xff) >> 5;
    }

    /** Reads an item's head, and returns its value or its length. */
    private long argument() {
        int small = bytes[position++] & 31;
        if (small < 24) {
            return small;
        }
        long value = 0;
        for (int left = 1 << (small - 24); left > 0; left--) {
            value = value << 8 | bytes[position++] & 0xff;
        }
        return value;
    }

    private static boolean sameName(String rust, String java) {
        return rust.replace("_", "").equalsIgnoreCase(java.replace("_", ""));
    }

    private static IllegalStateException mismatch(Class<?> type, String wanted) {
        return new IllegalStateException(type + " does not mirror its Rust type, which has " + wanted);
    }

    /** What reflection says of a record or a sealed interface, asked once. */
    private static final class Layout {
        final String[] names;
        final Class<?>[] types;
        final Class<?>[] elements;
        final Constructor<?> constructor;
        /** Whether the names have been compared. Threads that race only compare them again. */
        boolean checked;

        Layout(Class<?> type) {
            boolean sealed = type.isInterface();
            RecordComponent[] components = sealed ? new RecordComponent[0] : type.getRecordComponents();
            types = sealed ? type.getPermittedSubclasses() : new Class<?>[components.length];
            names = new String[types.length];
            elements = new Class<?>[types.length];
            for (int i = 0; i < types.length; i++) {
                if (sealed) {
                    String name = types[i].getSimpleName();
                    names[i] = name.substring(
                            0, name.length() - type.getSimpleName().length());
                } else {
                    names[i] = components[i].getName();
                    types[i] = components[i].getType();
                    if (components[i].getGenericType() instanceof ParameterizedType list) {
                        elements[i] = (Class<?>) list.getActualTypeArguments()[0];
                    }
                }
            }
            constructor = sealed ? null : type.getDeclaredConstructors()[0];
        }

        Layout variant(Class<?> type, String name) {
            int index = Arrays.asList(names).indexOf(name);
            if (index < 0) {
                throw mismatch(type, name);
            }
            return LAYOUTS.get(types[index]);
        }

        Object make(Object... values) {
            long[] primitives = new long[values.length];
            for (int i = 0; i < values.length; i++) {
                if (types[i].isPrimitive()) {
                    primitives[i] =
                            values[i] instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) values[i]).longValue();
                    values[i] = null;
                }
            }
            return construct(constructor.getDeclaringClass(), constructor, values, primitives);
        }
    }

    /**
     * Calls a constructor; where a reference is null, the argument is the primitive. {@code Constructor.newInstance}
     * generates classes for each signature, which would be most of a first launch's time.
     */
    private static native Object construct(
            Class<?> type, Constructor<?> constructor, Object[] references, long[] primitives);
}
