package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.fused.Encoding;
import dev.sassafras.internal.fused.MergeSort;
import dev.sassafras.internal.fused.Numbers;
import dev.sassafras.internal.fused.ObjectStages;
import dev.sassafras.internal.fused.Stage;
import dev.sassafras.internal.fused.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * What one of the JDK's comparators orders by.
 *
 * @param function gives the key, as its kind; null for the element itself
 */
record SortKey(Kind kind, Object function, boolean isDescending) {
    /** Returns null unless the comparator is made of such keys alone. The first decides before the others. */
    static List<SortKey> of(Comparator<?> comparator) {
        List<SortKey> keys = new ArrayList<>();
        return add(comparator, false, keys) ? keys : null;
    }

    private static boolean add(Object comparator, boolean isDescending, List<SortKey> keys) {
        if (comparator instanceof MergeSort.NaturalOrder || comparator == Comparator.naturalOrder()) {
            return keys.add(new SortKey(Kind.OBJECT, null, isDescending));
        } else if (comparator == Comparator.reverseOrder()) {
            return keys.add(new SortKey(Kind.OBJECT, null, !isDescending));
        }
        JdkFunction known = JdkFunction.of(comparator);
        Object first = known.capture(comparator, 0);
        return switch (known) {
            case COMPARING -> keys.add(new SortKey(Kind.OBJECT, first, isDescending));
            case COMPARING_INT -> keys.add(new SortKey(Kind.INT, first, isDescending));
            case COMPARING_LONG -> keys.add(new SortKey(Kind.LONG, first, isDescending));
            case COMPARING_DOUBLE -> keys.add(new SortKey(Kind.DOUBLE, first, isDescending));
            case REVERSED -> add(first, !isDescending, keys);
            case THEN_COMPARING ->
                add(first, isDescending, keys) && add(known.capture(comparator, 1), isDescending, keys);
            default -> false;
        };
    }

    /** Stores the keys' codes. Returns null if they are objects, and not all boxes of one class. */
    @SuppressWarnings("unchecked") // The comparator's type says that its function takes the elements.
    Numbers store(Elements rows, Column flags) {
        Launcher on = rows.on();
        Column seen = kind == Kind.OBJECT ? on.ints(4).zeroed() : null;
        Stage last = rows.stages();
        Stage stages = switch (kind) {
            case INT -> new ObjectStages.MapToInt(last, (ToIntFunction<Object>) function);
            case LONG -> new ObjectStages.MapToLong(last, (ToLongFunction<Object>) function);
            case DOUBLE -> new ObjectStages.MapToDouble(last, (ToDoubleFunction<Object>) function);
            default ->
                new ObjectStages.Unbox(
                        function == null ? last : new ObjectStages.Map(last, (Function<Object, ?>) function), seen);
        };
        int count = rows.input().count();
        Numbers codes = on.numbers(kind != Kind.INT, Encoding.forKeys(kind == Kind.DOUBLE, isDescending), count);
        on.forEach(count, rows.items(count), new Store(stages, 0, flags, codes));
        int[] classes = seen == null ? new int[1] : on.readInts(seen, 4);
        return classes[0] == 0 && Arrays.stream(classes).sum() <= 1 ? codes : null;
    }
}
