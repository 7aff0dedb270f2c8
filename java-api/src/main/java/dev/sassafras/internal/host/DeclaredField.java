package dev.sassafras.internal.host;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.jni.Classes;
import dev.sassafras.internal.jni.LoadedMember;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A field as the running JVM has it.
 *
 * @param offset for {@link Raw}: within an instance or, for a static field, within its {@code Class} object
 */
public record DeclaredField(String name, String descriptor, int modifiers, long offset) {
    /** Lists the static fields, or the others, that a class itself declares. */
    public static List<DeclaredField> of(Class<?> owner, boolean areStatic) {
        List<DeclaredField> fields = new ArrayList<>();
        try {
            // Reflection proper hides some fields of the JDK's classes.
            for (Field field : Raw.getDeclaredFields0(owner, false)) {
                if (Modifier.isStatic(field.getModifiers()) == areStatic) {
                    long offset = areStatic ? Raw.staticFieldOffset(field) : Raw.objectFieldOffset(field);
                    String descriptor = field.getType().descriptorString();
                    fields.add(new DeclaredField(field.getName(), descriptor, field.getModifiers(), offset));
                }
            }
        } catch (LinkageError e) {
            // Reflection loads the type of every field, and one may belong to an absent library.
            List<LoadedMember> declared = Classes.fields(owner);
            if (declared == null) {
                // Linking needs such a library too, though the class may only be on a path that no index takes.
                byte[] file = ClassResources.classFile(owner);
                if (file == null) {
                    throw e;
                }
                declared = Classes.fieldsOfFile(file);
            }
            // Without its type, only a field's name can tell where it lies.
            Set<String> names = new HashSet<>();
            for (LoadedMember field : declared) {
                if (!names.add(field.name())) {
                    throw new DeviceException(owner.getName() + " has two fields named " + field.name()
                            + ", and a field whose class is absent. Put that class on the class path");
                } else if (Modifier.isStatic(field.modifiers()) == areStatic) {
                    long offset = Raw.objectFieldOffset(owner, field.name());
                    fields.add(new DeclaredField(field.name(), field.descriptor(), field.modifiers(), offset));
                }
            }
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
}
