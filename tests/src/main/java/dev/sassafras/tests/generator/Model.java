package dev.sassafras.tests.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The classes of one of the {@link ListPrograms}: records and mutable classes, which all implement the sealed {@code
 * Part}. A mutable one extends {@code Base}, whose fields threads that share it may write.
 */
final class Model {
    static final String PRIMITIVES = "boolean byte char short int long float double";
    static final String BOXES = "Boolean Byte Character Short Integer Long Float Double";
    static final String ARRAYS = "byte[] int[] double[] String[]";

    final List<Type> types = new ArrayList<>();

    record Field(String type, String name) {}

    record Type(String name, boolean isRecord, List<Field> fields) {
        /** All code is in one nest, so it can name even a record's fields. */
        String declaration() {
            String parameters = "int id" + each(", %s %s");
            String weigh = "public long weigh() { return %s; }\n"
                    .formatted(fields.stream()
                            .filter(field -> isPrimitive(field.type))
                            .map(field -> " + " + asLong(field.type, field.name))
                            .collect(Collectors.joining("", name.substring(1), "")));
            if (isRecord) {
                return "public record %s(%s) implements Part {\n%s}\n".formatted(name, parameters, weigh);
            }
            return """
                    public static final class %1$s extends Base implements Part {
                    %2$s
                    public %1$s(%3$s) { super(id);%4$s }
                    %5$s}
                    """.formatted(name, each("public %s %s; "), parameters, each(" this.%2$s = %2$s;"), weigh);
        }

        private String each(String format) {
            return fields.stream()
                    .map(field -> format.formatted(field.type, field.name))
                    .collect(Collectors.joining());
        }
    }

    Model(Choices choices) {
        int count = choices.between(1, 4);
        int recordPercent = choices.oneOf(List.of(0, 50, 100));
        for (int number = 0; number < count; number++) {
            List<Field> fields = new ArrayList<>();
            for (int left = choices.between(1, 6); left > 0; left--) {
                // Mostly a later class, and else its own, which makes chains.
                String other = "T" + choices.between(Math.min(number + 1, count - 1), count - 1);
                String type = choices.word(choices.oneOf(List.of(
                        PRIMITIVES,
                        PRIMITIVES,
                        PRIMITIVES,
                        BOXES,
                        "String",
                        ARRAYS,
                        other,
                        other,
                        "Tint Tint Part Object " + other + "[]")));
                fields.add(new Field(type, "f" + fields.size()));
            }
            types.add(new Type("T" + number, choices.percent(recordPercent), fields));
        }
    }

    String declarations() {
        return """
                public sealed interface Part { int id(); long weigh(); }
                public abstract static class Base implements Cloneable {
                final int id; long out; int count; Object note;
                final java.util.concurrent.atomic.AtomicInteger hits = new java.util.concurrent.atomic.AtomicInteger();
                Base(int id) { this.id = id; }
                public int id() { return id; }
                Object copy() { try { return clone(); } catch (CloneNotSupportedException e) { return null; } }
                }
                public enum Tint { RED, GREEN { @Override int shade() { return 7; } }, BLUE; int shade() { return ordinal(); } }
                """ + types.stream().map(Type::declaration).collect(Collectors.joining());
    }

    /** Null for any other class. */
    Type find(String name) {
        return types.stream().filter(type -> type.name.equals(name)).findFirst().orElse(null);
    }

    static boolean isPrimitive(String type) {
        return List.of(PRIMITIVES.split(" ")).contains(type);
    }

    /** Null unless it is a box. */
    static String unboxed(String type) {
        int place = List.of(BOXES.split(" ")).indexOf(type);
        return place < 0 ? null : PRIMITIVES.split(" ")[place];
    }

    /** All the bits of a primitive, but for those of a NaN. */
    static String asLong(String type, String value) {
        return switch (type) {
            case "boolean" -> "(" + value + " ? 1L : 0L)";
            case "float" -> "Float.floatToIntBits(" + value + ")";
            case "double" -> "Double.doubleToLongBits(" + value + ")";
            default -> "(long) " + value;
        };
    }

    static String fromLong(String type, String value) {
        return type.equals("boolean") ? "((" + value + " & 4) == 0)" : "(" + type + ") (" + value + ")";
    }
}
