package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.fused.Group;
import java.util.Arrays;

/** Keeps the first of all equal elements. */
final class Distinct {
    private Distinct() {}

    static Batch ofObjects(Elements elements) {
        Batch input = elements.input();
        Batch distinct = elements.untilFailure(0, input.count(), (first, count) -> {
            Groups groups = Groups.of(elements, count, () -> new Group(elements.stages(), null, null, null));
            long[] order = groups.inOrder();
            if (elements.keepsItems()) {
                return Batch.of(input.pick(Arrays.stream(order)
                        .mapToInt(group -> (int) (group >>> Integer.SIZE))
                        .toArray()));
            }
            return Batch.of(Arrays.asList(groups.keys(order)));
        });
        return distinct.failure() != null ? distinct : distinct.failing(input.failure());
    }

    static Batch ofNumbers(Elements elements) {
        Launcher on = elements.on();
        Kind kind = elements.segment().kind();
        Batch all = elements.evaluate(Source.ALL);
        Elements stored = Elements.of(on, all, kind);
        Group.OfNumbers kernel = new Group.OfNumbers(stored.stages());
        kernel.areDoubles = kind == Kind.DOUBLE;
        kernel.groups = on.ints(all.count());
        Groups.of(stored, all.count(), () -> kernel);
        Column flags = Selection.flags(on, all.count());
        on.forEach(all.count(), new Group.Firsts(kernel.groups, kernel.table.firsts, flags));
        return Selection.of(on, flags, all.count()).of(all.numbers()).failing(all.failure());
    }
}
