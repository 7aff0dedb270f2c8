package dev.sassafras.tests.generator;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Cuts a failing program down, the largest pieces first, until no single cut leaves it failing. */
final class Shrinker {
    private static final int EDITS_AT_ONCE = 16;

    private record Edit(Code node, Code replacement, int saving) {}

    private final Code program;
    private final Function<List<String>, List<Boolean>> stillFail;
    private Map<Code, Code> replaced = Map.of();

    private Shrinker(Code program, Function<List<String>, List<Boolean>> stillFail) {
        this.program = program;
        this.stillFail = stillFail;
    }

    /** Returns the smallest text found. The test takes many texts at once, since starting it is the slow part. */
    static String shrink(Code program, Function<List<String>, List<Boolean>> stillFail) {
        Shrinker shrinker = new Shrinker(program, stillFail);
        String before;
        String after = program.text(Map.of());
        do {
            before = after;
            shrinker.tryEveryEdit();
            after = program.text(shrinker.replaced);
        } while (!after.equals(before));
        return after;
    }

    private void tryEveryEdit() {
        List<Edit> edits = new ArrayList<>();
        program.forEachNode(
                replaced,
                node -> node.simplerForms()
                        .forEach(form -> edits.add(new Edit(
                                node,
                                form,
                                node.text(replaced).length()
                                        - form.text(replaced).length()))));
        edits.removeIf(edit -> edit.saving() <= 0);
        edits.sort(Comparator.comparingInt(Edit::saving).reversed());

        List<Edit> round = new ArrayList<>();
        for (Edit edit : edits) {
            if (applies(edit, replaced)) {
                round.add(edit);
            }
            if (round.size() == EDITS_AT_ONCE) {
                tryRound(round);
                round.clear();
            }
        }
        tryRound(round);
    }

    /** Tries each edit alone, then piles up those that kept the failure, and takes the highest pile that does. */
    private void tryRound(List<Edit> edits) {
        List<Boolean> alone =
                test(edits.stream().map(edit -> with(edit, replaced)).toList());
        List<Map<Code, Code>> piles = new ArrayList<>();
        Map<Code, Code> pile = replaced;
        for (int k = 0; k < edits.size(); k++) {
            if (alone.get(k) && applies(edits.get(k), pile)) {
                pile = with(edits.get(k), pile);
                piles.add(pile);
            }
        }
        if (!piles.isEmpty()) {
            replaced = piles.get(1 + test(piles.subList(1, piles.size())).lastIndexOf(true));
        }
    }

    private List<Boolean> test(List<Map<Code, Code>> candidates) {
        return candidates.isEmpty()
                ? List.of()
                : stillFail.apply(candidates.stream().map(program::text).toList());
    }

    private boolean applies(Edit edit, Map<Code, Code> before) {
        Map<Code, Code> after = with(edit, before);
        return program.text(after).length() < program.text(before).length() && program.declaresWhatItUses(after);
    }

    private static Map<Code, Code> with(Edit edit, Map<Code, Code> before) {
        Map<Code, Code> after = new HashMap<>(before);
        after.putIfAbsent(edit.node(), edit.replacement());
        return after;
    }
}
