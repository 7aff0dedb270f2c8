package dev.sassafras.tests.generator;

import dev.sassafras.tests.generator.Model.Field;
import dev.sassafras.tests.generator.Model.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Makes the body of one kernel over a list. It visits what the item leads to, mixes what it reads into {@code sum}, and
 * remembers an object in {@code held}. Each kernel has only some traits, since any one of them rules shortcuts out.
 */
final class ItemCode {
    private static final int MAX_DEPTH = 3;

    private final Choices choices;
    private final Model model;
    /** Whether no two items share anything that can change, so that any write is free of races. */
    private final boolean isOwned;

    private final boolean writes;
    private final boolean writesReferences;
    private final boolean observesIdentity;
    private final boolean locks;
    private final boolean mayFail;

    ItemCode(Choices choices, Model model, boolean isOwned, int writingPercent, boolean mayFail) {
        this.choices = choices;
        this.model = model;
        this.isOwned = isOwned;
        this.writes = choices.percent(writingPercent);
        this.writesReferences = writes && choices.percent(40);
        this.observesIdentity = choices.percent(30);
        this.locks = writes && choices.percent(15);
        this.mayFail = mayFail;
    }

    /** Declares a variable for a reference, and does some things with it unless it is null. */
    Code visit(String type, String value, int depth) {
        String name = choices.name('v');
        List<Code> uses = new ArrayList<>();
        for (int left = choices.between(depth == 0 ? 2 : 1, 4 - Math.min(depth, 2)); left > 0; left--) {
            uses.add(use(type, name, depth));
        }
        String guard = mayFail && choices.percent(30) ? "" : "if (" + name + " != null) ";
        return Code.statement("%s %s = %s;\n%s{\n#}".formatted(type, name, value, guard), Code.sequence(uses))
                .declaring(name);
    }

    /** An object of any class, for a result. */
    String anyObject() {
        String type = choices.oneOf(model.types).name();
        return switch (choices.between(0, 11)) {
            case 0 -> "item";
            case 1 -> "held";
            case 2, 3 -> made(choices.word(Model.BOXES), 0);
            case 4 -> made("String", 0);
            case 5 -> made(choices.word(Model.ARRAYS), 0);
            case 6 -> "new Object[] {" + made(type, 0) + ", item, held}";
            case 7 -> "twice(" + made(type, 0) + ")";
            case 8 -> "((sum & 2) == 0 ? (Object) %s : %s)".formatted(anyObject(), anyObject());
            default -> made(type, 0);
        };
    }

    private Code use(String type, String name, int depth) {
        return choices.menu()
                .add(8, () -> useContents(type, name, depth))
                .add(1, () -> Code.statement("held = " + name + ";"))
                .addIf(observesIdentity, 2, () -> mix(identityTest(type).replace("$", name) + " ? 1 : 0"))
                .addIf(
                        mayFail && !writes,
                        1,
                        () -> Code.statement("if ((sum & 31) == 0) { throw new Refused(" + name + "); }"))
                .pick();
    }

    /** Some are hidden in the JDK's code. */
    private String identityTest(String type) {
        Type own = model.find(type);
        boolean hasPlainEquals = own != null ? !own.isRecord() : !type.matches("Part|Object");
        List<String> tests = List.of(
                "(Object) $ == held",
                "(Object) $ == special",
                "System.identityHashCode($) == specialHash",
                "new java.util.concurrent.atomic.AtomicReference<Object>($).compareAndSet(special, null)",
                "Objects.equals($, held)",
                "$.equals(special)",
                "$.hashCode() == specialHash");
        return choices.oneOf(hasPlainEquals ? tests : tests.subList(0, 4));
    }

    private Code useArray(String type, String name, int depth) {
        String element = type.substring(0, type.length() - 2);
        String place = name + "[(int) (sum >>> 33) % " + name + ".length]";
        Code use = choices.menu()
                .add(8, () -> usePlace(element, place, true, depth))
                .add(
                        1,
                        () -> Code.statement("held = "
                                + choices.word("$.clone() Arrays.copyOf($,2)").replace("$", name) + ";"))
                .addIf(
                        isOwned && writes,
                        1,
                        () -> Code.statement("System.arraycopy($, 0, $, 1, $.length - 1);".replace("$", name)))
                .pick();
        return Code.statement("sum += %1$s.length;\nif (%1$s.length > 0) {\n#}".formatted(name), use);
    }

    private Code useContents(String type, String name, int depth) {
        if (model.find(type) != null) {
            return useObject(model.find(type), name, depth);
        } else if (Model.unboxed(type) != null) {
            return mix(Model.asLong(Model.unboxed(type), name + "." + Model.unboxed(type) + "Value()"));
        } else if (type.endsWith("[]")) {
            return useArray(type, name, depth);
        }
        return switch (type) {
            case "String" ->
                mix(choices.word("$.length() $.hashCode() $.isEmpty()?0:$.charAt($.length()/2) $.equals(\"a\")?1:0")
                        .replace("$", name));
            case "Tint" -> mix(name + choices.word(".shade() .name().length() ==Tint.BLUE?1:0"));
            case "Part" ->
                choices.percent(40)
                        ? mix(name + ".weigh()")
                        : narrow(choices.oneOf(model.types).name(), name, depth);
            default -> narrow(choices.word("String Integer Long Double int[]"), name, depth);
        };
    }

    private Code narrow(String type, String name, int depth) {
        return Code.statement(
                "if (" + name + " instanceof " + type + ") {\n#}", visit(type, "(" + type + ") " + name, depth));
    }

    private Code useObject(Type type, String name, int depth) {
        Field field = choices.oneOf(type.fields());
        String place = name + "." + field.name();
        boolean isWritable = writes && !type.isRecord();
        // All who share the object store the same, and nobody else reads it.
        Field first = type.fields().get(0);
        String stamp = Model.isPrimitive(first.type()) ? Model.asLong(first.type(), name + ".f0") : name + ".id";
        String note = Model.isPrimitive(first.type()) ? name : name + ".f0";
        return choices.menu()
                .add(10, () -> usePlace(field.type(), place, !type.isRecord(), depth))
                .addIf(!type.isRecord() && (isOwned || !writes), 1, () -> Code.statement("held = " + name + ".copy();"))
                .addIf(isWritable && locks, 2, () -> Code.statement(name + ".hits.incrementAndGet();"))
                .addIf(
                        isWritable,
                        4,
                        () -> Code.statement("%1$s.out = %2$s + salt;\nsum += %1$s.out;".formatted(name, stamp)))
                .addIf(isWritable && writesReferences, 2, () -> Code.statement(name + ".note = " + note + ";"))
                .addIf(
                        isWritable && locks,
                        2,
                        () -> Code.statement("synchronized (%1$s) { %1$s.count++; }".formatted(name)))
                .pick();
    }

    /** Reads or writes a field or an element. */
    private Code usePlace(String type, String place, boolean isMutable, int depth) {
        boolean isWritable = isMutable && isOwned && writes && choices.percent(50);
        if (Model.isPrimitive(type)) {
            Code read = mix(Model.asLong(type, place));
            return isWritable
                    ? Code.statement(
                            "#" + place + " = " + made(type, 0) + ";", choices.percent(70) ? read : Code.statement(""))
                    : read;
        } else if (isWritable && writesReferences) {
            return Code.statement(place + " = " + (choices.percent(30) ? heldAs(type) : made(type, 1)) + ";");
        }
        return depth < MAX_DEPTH ? visit(type, place, depth + 1) : mix(place + " == null ? 0 : 1");
    }

    /** A value of this type, which is new where it can be. */
    private String made(String type, int depth) {
        String bits = "sum >> " + choices.oneOf(List.of(0, 0, 7, 56));
        if (Model.isPrimitive(type)) {
            return Model.fromLong(type, "(" + bits + ")");
        } else if (Model.unboxed(type) != null) {
            return type + ".valueOf(" + made(Model.unboxed(type), depth) + ")";
        } else if (depth > 0 && choices.percent(depth * 30)) {
            return choices.percent(70) ? heldAs(type) : "(" + type + ") null";
        } else if (type.endsWith("[]")) {
            String element = type.substring(0, type.length() - 2);
            return "new " + type + " {" + made(element, depth + 1) + ", " + made(element, depth + 1) + "}";
        }
        return switch (type) {
            case "String" ->
                choices.oneOf(List.of(
                        "\"literal\"",
                        "(\"n\" + (int) sum)",
                        "\"δ\".concat(String.valueOf((char) ('a' + (sum & 15))))",
                        heldAs(type)));
            case "Tint" -> "((sum & 1) == 0 ? Tint.RED : Tint.GREEN)";
            case "Part" -> made(choices.oneOf(model.types).name(), depth + 1);
            case "Object" -> made(choices.word("String Long int[]"), depth + 1);
            default ->
                model.find(type).fields().stream()
                        .map(field -> ", " + made(field.type(), depth + 1))
                        .collect(Collectors.joining("", "new " + type + "(-1", ")"));
        };
    }

    private static String heldAs(String type) {
        return type.equals("Object") ? "held" : "(held instanceof %1$s ? (%1$s) held : null)".formatted(type);
    }

    private static Code mix(String value) {
        return Code.statement("sum = mix(sum, " + value + ");");
    }
}
