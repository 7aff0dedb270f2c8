package dev.sassafras.tests.generator;

import java.util.ArrayList;
import java.util.List;

/**
 * Programs that map, update and reduce a list of objects, in rounds between which the host changes it. Items may be
 * null, repeated, of mixed classes, and shared with each other and with the kernels' captures. Either each item owns what
 * can change, or threads write only what they all agree on; so there is one right answer, identities included.
 */
final class ListPrograms {
    private static final String FRAME = """
            import dev.sassafras.tests.*;
            import dev.sassafras.tests.generator.Stock;
            import java.util.*;

            public final class PROGRAM implements Scenario {
            %1$s
            record Twice(Object first, Object second) {}
            record Stamp(Object object, int hash) {}
            static final class Refused extends RuntimeException { final Object culprit; Refused(Object c) { culprit = c; } }
            record Flat(boolean z, byte b, char c, int i, double d) { Flat(long x) { this(x < 0, (byte) x, (char) x, (int) x, x); } }
            record Best(long key, Object object) {}
            static long mix(long sum, long value) { return Long.rotateLeft((sum ^ value ^ value >>> 32) * 0x9E3779B97F4A7C15L, 29); }
            static Twice twice(Object object) { return new Twice(object, object); }
            static Object checked(Object result) {
            return result instanceof Stamp s ? new Twice(s.object, s.hash == System.identityHashCode(s.object)) : result;
            }

            public Object run(Launcher on) {
            %8$s
            Stock stock = new Stock(%2$s);
            List<%3$s> items = stock.list(%3$s.class, %4$d);
            %5$s[] twins = stock.twins(%5$s.class, %6$d);
            %3$s[] array = items.toArray(%3$s[]::new);
            Object special = stock.oneOf(items);
            int specialHash = System.identityHashCode(special);
            Object[] slots = new Object[twins.length];
            Object[] once = new Object[1];
            List<Object> results = new ArrayList<>();
            Object outcome = null;
            try (Kept kept = %7$s) {
            for (int round = 0; round < 3 && !(outcome instanceof Failure); round++) {
            int salt = round;
            #if (round == 1) {
            kept.download(items);
            stock.disturb(%3$s.class, items);
            kept.upload(items);
            items.toArray(array);
            }
            }
            }
            return outcome instanceof Failure ? outcome : new Snapshot.Exact(items, twins, special, slots, once, results);
            }
            }
            """;
    /** The first thread to come makes an object that all results share. */
    private static final String ONCE =
            "synchronized (once) { if (once[0] == null) { once[0] = new int[] {salt}; } held = once[0]; }";

    private final Choices choices;
    private final Model model;
    private final boolean isOwned;
    private final boolean isKept;
    private final boolean mayFail;
    private final boolean needsJvm;
    private final String itemType;
    /** Of the objects that a kernel reaches both from its item and through a captured array. */
    private final String twinType;

    ListPrograms(Choices choices, boolean needsJvm) {
        this.choices = choices;
        this.model = new Model(choices);
        this.isOwned = choices.percent(60);
        this.isKept = choices.percent(20);
        // What a failed launch has stored in kept data may stand.
        this.mayFail = !isKept && choices.percent(10);
        // What the JVM has stored stays after a failure.
        this.needsJvm = needsJvm && !mayFail;
        this.itemType =
                choices.word(choices.percent(75) ? "T0 T0 T0 Part" : "String String Object Tint int[] " + Model.BOXES);
        this.twinType = choices.percent(80) ? choices.oneOf(model.types).name() : choices.word(Model.ARRAYS);
    }

    Code program() {
        String stock = "%d, %b, %s, %s"
                .formatted(choices.between(0, 1 << 30), isOwned, choices.word("0 0 1 30 95"), choices.word("0 0 2 30"));
        int size = choices.between(1, choices.oneOf(List.of(40, 600, 600, 3000, 3000, 12_000)));
        String kept = isKept ? "on.keep(items)" : "Kept.NOTHING";
        List<Code> launches = new ArrayList<>();
        for (int left = mayFail ? 1 : choices.between(1, 3); left > 0; left--) {
            launches.add(launch());
        }
        int twinPercent = choices.oneOf(List.of(1, 100));
        return Code.of(
                Sort.FIXED,
                FRAME.formatted(
                        model.declarations(),
                        stock,
                        itemType,
                        size,
                        twinType,
                        twinPercent,
                        kept,
                        needsJvm ? Runner.ALLOW_JVM : ""),
                Code.sequence(launches));
    }

    private Code launch() {
        int kind = choices.between(0, 13);
        ItemCode code = new ItemCode(choices, model, isOwned, kind < 4 || kind == 6 ? 100 : 30, mayFail);
        String call = switch (kind) {
            case 0, 1, 2 -> "on.forEach(items, item -> {\n#})";
            case 3 -> "on.run(items.stream().<dev.sassafras.Kernel>map(item -> () -> {\n#}).toList())";
            case 6 -> "on.forEach(array.length, i -> {\n" + itemType + " item = array[i];\n#})";
            case 7 ->
                "results.add(on.map(array.length, i -> {\n" + itemType + " item = array[i];\n#return "
                        + code.anyObject() + ";\n}))";
            case 5 -> "results.add(on.reduceLong(items, 0, item -> {\n#return sum;\n}, Long::sum))";
            case 4 ->
                "results.add(on.reduce(items, (Best) null, item -> {\n#return new Best(sum, " + code.anyObject()
                        + ");\n}, (a, b) -> a == null || b.key > a.key ? b : a))";
            default ->
                "results.add(on.map(items, item -> {\n#" + returned(code)
                        + "\n}).stream().map(PROGRAM::checked).toList())";
        };
        return Code.statement(
                mayFail ? "outcome = on.outcome(() -> " + call + ", items, twins, slots);" : call + ";", body(code));
    }

    private String returned(ItemCode code) {
        return switch (choices.between(0, 18)) {
            case 0 -> "held = " + code.anyObject() + ";\nreturn new Stamp(held, System.identityHashCode(held));";
            case 3, 4 -> "return new Flat(sum);";
            case 5, 6 ->
                "return (sum & %s) != 0 ? new Flat(sum) : (Object) %s;"
                        .formatted(choices.word("3 1023"), choices.percent(50) ? "null" : code.anyObject());
            case 1 -> ONCE + "\nreturn " + code.anyObject() + ";";
            case 2 ->
                "return (sum & 3) == 0 ? (Object) " + choices.word("null special twins") + " : " + code.anyObject()
                        + ";";
            default -> "return " + code.anyObject() + ";";
        };
    }

    private Code body(ItemCode code) {
        List<Code> parts = new ArrayList<>(List.of(code.visit(itemType, "item", 0)));
        // An item that the host has added has no twin and no slot.
        String hasPlace = "item != null && item.id() >= 0 && item.id() < twins.length";
        boolean hasId = itemType.matches("T0|Part");
        if (hasId && choices.percent(30)) {
            parts.add(code.visit(twinType, hasPlace + " ? twins[item.id()] : null", 0));
            parts.add(code.visit(itemType, "item", 0));
        }
        if (hasId && isOwned && choices.percent(15)) {
            String store = "if (%s) { slots[item.id()] = held = %s; }";
            parts.add(Code.statement(store.formatted(hasPlace, code.anyObject())));
        }
        if (needsJvm) {
            String key = hasId ? "sum + (item == null ? 0 : item.id())" : "sum";
            String call = "if ((%s & %s) == 1) { sum += %s; }".formatted(key, choices.word("1 7 255"), Runner.FROM_JVM);
            parts.add(choices.between(0, parts.size()), Code.statement(call));
        }
        return Code.of(Sort.FIXED, "long sum = salt;\nObject held = null;\n#", Code.sequence(parts));
    }
}
