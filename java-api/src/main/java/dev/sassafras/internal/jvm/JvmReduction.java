package dev.sassafras.internal.jvm;

import dev.sassafras.Collect;
import dev.sassafras.IndexTerm;
import dev.sassafras.ItemTerm;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Launch;
import dev.sassafras.internal.Reductions;
import dev.sassafras.internal.jni.Operation;
import java.util.function.BinaryOperator;

/** A reduction on the {@code jvm} device, by the tree that compiled code uses. Numbers are boxed. */
@SuppressWarnings("unchecked") // Device's signatures tie the functions to each other and to the items.
final class JvmReduction {
    private static final int STRETCHES_SHIFT = 10;

    private final Operation operation;
    private final Object function;
    private final Object[] items;
    private final Collect.Factory<?> factory;
    private final BinaryOperator<Object> combiner;

    private JvmReduction(Launch launch) {
        Object[] arguments = launch.arguments();
        this.operation = launch.operation();
        this.function = arguments[0];
        this.combiner = Reductions.combiner(launch);
        this.items = (Object[]) arguments[3];
        this.factory = (Collect.Factory<?>) arguments[4];
    }

    static void run(Launch launch, Loops loops) {
        JvmReduction reduction = new JvmReduction(launch);
        int size = launch.size();
        int shift = reduction.factory == null
                ? Reductions.stretchShift(size, STRETCHES_SHIFT)
                : Reductions.containerShift(size);
        Object[] totals = new Object[Reductions.stretches(size, shift)];
        loops.runRenumbered(totals.length, (thread, stretch) -> {
            int first = stretch << shift;
            totals[stretch] = reduction.stretch(thread, first, Math.min(1 << shift, size - first));
        });
        loops.run(
                1,
                only -> Reductions.result(launch)[0] =
                        Reductions.tree(reduction.combiner, i -> totals[i], 0, totals.length));
    }

    private Object stretch(KernelContext thread, int first, int count) {
        if (factory == null) {
            return Reductions.tree(combiner, index -> term(begin(thread, index)), first, count);
        }
        thread.index = first;
        Object container = factory.create();
        for (int k = 0; k < count; k++) {
            int index = begin(thread, first + k);
            if (items == null) {
                ((Collect.IndexAccumulator<Object>) function).add(container, index);
            } else {
                ((Collect.ItemAccumulator<Object, Object>) function).add(container, items[index]);
            }
        }
        return container;
    }

    private static int begin(KernelContext thread, int index) {
        Deadline.checkInterrupt();
        thread.index = index;
        return index;
    }

    private Object term(int index) {
        return switch (operation) {
            case REDUCE_RANGE_TO_INT -> ((IndexTerm.OfInt) function).apply(index);
            case REDUCE_RANGE_TO_LONG -> ((IndexTerm.OfLong) function).apply(index);
            case REDUCE_RANGE_TO_FLOAT -> ((IndexTerm.OfFloat) function).apply(index);
            case REDUCE_RANGE_TO_DOUBLE -> ((IndexTerm.OfDouble) function).apply(index);
            case REDUCE_ITEMS_TO_INT -> ((ItemTerm.OfInt<Object>) function).apply(items[index]);
            case REDUCE_ITEMS_TO_LONG -> ((ItemTerm.OfLong<Object>) function).apply(items[index]);
            case REDUCE_ITEMS_TO_FLOAT -> ((ItemTerm.OfFloat<Object>) function).apply(items[index]);
            case REDUCE_ITEMS_TO_DOUBLE -> ((ItemTerm.OfDouble<Object>) function).apply(items[index]);
            case REDUCE_ITEMS -> ((ItemTerm<Object, ?>) function).apply(items[index]);
            default -> ((IndexTerm<?>) function).apply(index);
        };
    }
}
