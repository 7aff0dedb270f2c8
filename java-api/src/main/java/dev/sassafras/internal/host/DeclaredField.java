package dev.sassafras.internal.host;

import dev.sassafras.internal.Throwables;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * A field as the running JVM has it.
 *
 * @param offset for {@link Raw}: within an instance or, for a static field, within its {@code Class} object
 */
public record DeclaredField(String name, String descriptor, boolean isStatic, boolean isFinal, long offset) {
    /** Reflection proper hides some fields of the JDK's classes. */
    private static final MethodHandle UNFILTERED =
            Internals.erasedMethod(Class.class, "getDeclaredFields0", boolean.class);

    /** Lists the fields that a class itself declares. */
    public static List<DeclaredField> of(Class<?> owner) {
        Field[] reflected;
        try {
            reflected = reflect(owner);
        } catch (LinkageError e) {
            // Reflection loads the type of every field, and one may belong to an absent library.
            byte[] classFile = ClassResources.classFile(owner);
            if (classFile == null) {
                throw e;
            }
            return parse(owner, classFile);
        }
        List<DeclaredField> fields = new ArrayList<>();
        for (Field field : reflected) {
            boolean isStatic = Modifier.isStatic(field.getModifiers());
            long offset = isStatic ? Raw.staticFieldOffset(field) : Raw.objectFieldOffset(field);
            fields.add(new DeclaredField(
                    field.getName(),
                    field.getType().descriptorString(),
                    isStatic,
                    Modifier.isFinal(field.getModifiers()),
                    offset));
        }
        return fields;
    }

    /** The bytes that a value with this descriptor takes on a device. */
    public static int width(String descriptor) {
        return switch (descriptor.charAt(0)) {
            case 'Z', 'B' -> 1;
            case 'C', 'S' -> 2;
            case 'I', 'F' -> 4;
            default -> 8;
        };
    }

    public static boolean isReference(String descriptor) {
        return descriptor.length() > 1;
    }

    private static Field[] reflect(Class<?> owner) {
        try {
            return (Field[]) (Object) UNFILTERED.invokeExact((Object) owner, false);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    /** Follows JVMS 4.1 as far as the fields. */
    private static List<DeclaredField> parse(Class<?> owner, byte[] classFile) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile))) {
            in.skipNBytes(8);
            String[] texts = readPoolTexts(in);
            in.skipNBytes(6);
            in.skipNBytes(2L * in.readUnsignedShort());
            List<DeclaredField> fields = new ArrayList<>();
            for (int left = in.readUnsignedShort(); left > 0; left--) {
                int flags = in.readUnsignedShort();
                String name = texts[in.readUnsignedShort()];
                String descriptor = texts[in.readUnsignedShort()];
                for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
                    in.skipNBytes(2);
                    in.skipNBytes(in.readInt());
                }
                fields.add(new DeclaredField(
                        name,
                        descriptor,
                        Modifier.isStatic(flags),
                        Modifier.isFinal(flags),
                        Raw.namedFieldOffset(owner, name)));
            }
            return fields;
        } catch (IOException e) {
            throw new UncheckedIOException("The class file of " + owner.getName() + " is damaged", e);
        }
    }

    /** The tags are those of JVMS 4.4. */
    private static String[] readPoolTexts(DataInputStream in) throws IOException {
        String[] texts = new String[in.readUnsignedShort()];
        for (int index = 1; index < texts.length; index++) {
            switch (in.readUnsignedByte()) {
                case 1 -> texts[index] = in.readUTF();
                case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
                case 15 -> in.skipNBytes(3);
                case 5, 6 -> {
                    in.skipNBytes(8);
                    index++;
                }
                default -> in.skipNBytes(4);
            }
        }
        return texts;
    }
}
