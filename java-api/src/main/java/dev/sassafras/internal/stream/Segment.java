package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Sources;
import dev.sassafras.internal.fused.Stage;
import java.util.function.UnaryOperator;

/**
 * Stages that run in one kernel, and what they begin with.
 *
 * @param leaf the first of the stages
 * @param last the last, which leads to the others
 * @param drops whether any may drop an element
 * @param changes whether any may give another element than it gets
 */
record Segment(Source source, Stage leaf, Stage last, Kind kind, boolean drops, boolean changes) {
    static Segment after(Source source, Kind kind) {
        Stage leaf = kind == Kind.OBJECT ? new Sources.Item() : new Sources.Stored();
        return new Segment(source, leaf, leaf, kind, false, false);
    }

    /** For numbers that are not yet on the device. */
    static Segment over(Stage leaf, int count, Kind kind) {
        return new Segment((on, wanted) -> Batch.of(count, null), leaf, leaf, kind, false, true);
    }

    Segment then(Kind next, UnaryOperator<Stage> maker) {
        Stage stage = maker.apply(last);
        boolean filters = stage instanceof Stage.Filtering;
        return new Segment(
                source, leaf, stage, next, drops || filters, changes || !filters && !(stage instanceof Stage.Watching));
    }

    /** Runs all that comes before, for one who wants so many of this one's elements. */
    Elements open(Launcher on, int wanted) {
        return new Elements(
                on,
                this,
                drops ? source.open(on, Source.ALL) : source.open(on, wanted).limit(wanted));
    }
}
