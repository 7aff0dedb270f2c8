package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Fold;
import dev.sassafras.internal.fused.Stage;
import dev.sassafras.internal.fused.Statistics;
import dev.sassafras.internal.launch.ValueType;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.BaseStream;

/** What the streams of numbers share. */
abstract class NumberPipeline<T, S extends BaseStream<T, S>> extends Pipeline<T, S> {
    private static final Fold.Partial NONE = new Fold.Partial(false, 0);

    NumberPipeline(Plan plan) {
        super(plan);
    }

    final Plan sortedPlan() {
        return plan().sorted(NumberSort::sort);
    }

    final Plan distinctPlan() {
        Plan plan = plan();
        return plan.after(plan.segment().kind(), null, (on, wanted) -> Distinct.ofNumbers(plan.open(on)));
    }

    final <A> A toArray(IntFunction<A> arrays) {
        return finish(elements -> {
            Batch all = elements.whole();
            return elements.on().unload(all, arrays.apply(all.count()));
        });
    }

    final Statistics.Summary summarize(Function<Stage, Statistics> kernel) {
        return (Statistics.Summary)
                reduce(ValueType.OBJECT, kernel::apply, kernel.apply(null).summarize(false, 0));
    }

    final Fold.Partial fold(BiFunction<Stage, Fold.Partial, Fold> kernel) {
        return fold(NONE, kernel);
    }

    final long fold(long identity, BiFunction<Stage, Fold.Partial, Fold> kernel) {
        return fold(new Fold.Partial(true, identity), kernel).bits();
    }

    private Fold.Partial fold(Fold.Partial identity, BiFunction<Stage, Fold.Partial, Fold> kernel) {
        return (Fold.Partial) reduce(ValueType.OBJECT, stages -> kernel.apply(stages, identity), identity);
    }
}
