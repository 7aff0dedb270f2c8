package dev.sassafras.tests.generator;

import java.util.ArrayList;
import java.util.List;

/**
 * Programs that take hundreds of small steps on kept arrays, in a random order and on random arrays: launches that need
 * not wait and those that must, reductions, transfers, and host writes to what a launch has just been given.
 */
final class KeptPrograms {
    private static final String FRAME = """
            import dev.sassafras.*;
            import dev.sassafras.tests.*;
            import java.util.*;

            public final class PROGRAM implements Scenario {
            static final class Settings { int offset; ELEMENT scale; ELEMENT[] table = new ELEMENT[8]; }
            static final class Cell { ELEMENT value; }
            static int bias;

            public Object run(Launcher on) {
            %s
            Random random = new Random(%d);
            int size = %d;
            ELEMENT[][] arrays = new ELEMENT[4][size + 8];
            for (ELEMENT[] array : arrays) { for (int i = 0; i < array.length; i++) { array[i] = (ELEMENT) random.nextInt(); } }
            Cell cell = new Cell();
            Settings settings = new Settings();
            ELEMENT[] loose = new ELEMENT[size];
            List<Object> seen = new ArrayList<>();
            bias = 0;
            Object[][] roots = {{arrays[0], arrays[1], arrays[2], cell}, {arrays[3]}};
            Kept[] kept = {on.keep(roots[0]), on.keep(roots[1])};
            for (int step = 0; step < 200; step++) {
            int place = random.nextInt(%d);
            ELEMENT[] a = arrays[place];
            ELEMENT[] b = arrays[(place + 1 + random.nextInt(%d)) %% 4];
            ELEMENT[] any = arrays[random.nextInt(%d)];
            Kept keeper = kept[place / 3];
            int count = random.nextBoolean() ? size : 1 + random.nextInt(size);
            int k = random.nextInt(8);
            int choice = random.nextInt(%d);
            #// A launch must have taken its other inputs by the time that it returns.
            settings.offset = random.nextInt(8);
            settings.scale = (ELEMENT) random.nextInt(9);
            settings.table[k] = (ELEMENT) step;
            loose[random.nextInt(size)] = (ELEMENT) step;
            bias = random.nextInt(%d);
            }
            kept[0].close();
            kept[1].close();
            return List.of(arrays, cell, loose, seen);
            }
            }
            """;
    /** Only {@code any} may be {@code a}. */
    private static final String TERMS =
            "a[i] any[i] b[i] b[i] b[i+k] b[i+1] b[count-1-i] b[i+settings.offset] i k bias 3"
                    + " settings.scale settings.table[k] settings.table[i&7] loose[i] cell.value";

    private static final List<String> OTHER_STEPS = List.of(
            "keeper.download(a); seen.add(a.clone());",
            "keeper.download(a); a[count - 1]++; keeper.upload(a);",
            "Arrays.fill(a, (ELEMENT) k); keeper.upload(a);",
            "kept[0].download(cell); seen.add(cell.value); cell.value++; kept[0].upload(cell);",
            "keeper.close(); seen.add(a.clone()); kept[place / 3] = on.keep(roots[place / 3]);",
            "on.forEach(1, i -> cell.value = (ELEMENT) (a[k] + b[0]));",
            "on.forEach(count, i -> loose[i] = (ELEMENT) (#)); seen.add(loose[count / 2]);",
            "seen.add(on.reduceLong(count, 0, i -> (long) (#), Long::sum));",
            "seen.add(on.map(Math.min(count, 9), i -> #));",
            "seen.add(on.failure(() -> on.forEach(count, i -> a[i + size + 8] = b[i])).thrown().getMessage());",
            "on.forEach(4, count / 4, (x, y) -> { int i = 4 * y + x; a[i] = (ELEMENT) (#); });",
            "on.replay(count, List.of(i -> a[i] = (ELEMENT) (#), i -> { if (i == k) { cell.value += a[0]; } },"
                    + " i -> b[i] += a[count - 1 - i] + cell.value), 5, round -> {"
                    + " settings.offset = round; settings.table[round]++; loose[0]++;"
                    + " if (round == k) { kept[0].download(cell); cell.value++; kept[0].upload(cell); } });",
            "on.launch(Grid.blocks((count + 31) / 32).threads(32),"
                    + " () -> { int i = Gpu.threadId(); if (i < count) { a[i] += b[i]; } },"
                    + " () -> { for (int i = 0; i < count; i++) { a[i] += b[i]; } });");

    private final Choices choices;
    private final boolean needsJvm;

    KeptPrograms(Choices choices, boolean needsJvm) {
        this.needsJvm = needsJvm;
        this.choices = choices;
    }

    Code program() {
        String element = choices.word("int int long float double short byte");
        List<Code> steps = new ArrayList<>();
        int choice = 0;
        for (int left = choices.between(2, 3); left > 0; left--) {
            steps.add(step(choice, choice += 6, "on.forEach(count, i -> a[i] = (ELEMENT) (#));", element));
        }
        for (int left = choices.between(3, 6); left > 0; left--) {
            steps.add(step(choice, ++choice, choices.oneOf(OTHER_STEPS), element));
        }
        int size = choices.between(4, choices.oneOf(List.of(20, 300, 5000, 80_000)));
        // With few choices, the same launch comes again and again.
        boolean isSteady = choices.percent(40);
        String frame = FRAME.formatted(
                needsJvm ? Runner.ALLOW_JVM : "",
                choices.between(0, 1 << 30),
                size,
                isSteady ? 2 : 4,
                isSteady ? 1 : 3,
                isSteady ? 1 : 4,
                choice,
                isSteady ? 1 : 5);
        return Code.of(Sort.FIXED, frame.replace("ELEMENT", element), Code.sequence(steps));
    }

    private Code step(int first, int end, String action, String element) {
        String text =
                "if (choice >= %d && choice < %d) {\n%s\n}".formatted(first, end, action.replace("ELEMENT", element));
        return action.contains("#") ? Code.statement(text, expression(2)) : Code.statement(text);
    }

    private Code expression(int depth) {
        if (needsJvm && depth == 0 && choices.percent(25)) {
            return Code.of(Sort.INT, "(i %% %s == k ? %s : 1)".formatted(choices.word("9 5000"), Runner.FROM_JVM));
        }
        return depth == 0 || choices.percent(20)
                ? Code.of(Sort.INT, choices.word(TERMS))
                : Code.of(
                        Sort.INT,
                        "(# " + choices.word("+ + - *") + " #)",
                        expression(depth - 1),
                        expression(depth - 1));
    }
}
