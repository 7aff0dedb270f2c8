package dev.sassafras.internal.fused;

import dev.sassafras.IndexKernel;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Gives each element the number of its key, or 0 if it is dropped. The first of its two rounds empties the table. */
public class Group extends Pass {
    public static final int ROUNDS = 2;

    private final Stage stages;
    private final Function<Object, Object> classifier;
    private final ToIntFunction<Object> intTerm;
    private final ToLongFunction<Object> longTerm;

    /** These are set before the launch. The columns may be null. */
    public KeyTable table;

    public int length;
    public boolean refusesNull;
    public boolean joinsEqualObjects = true;
    public Column groups;
    public Column terms;

    /** With no classifier, an element is its own key. It may have one of the terms, for a sum. */
    public Group(
            Stage stages,
            Function<Object, Object> classifier,
            ToIntFunction<Object> intTerm,
            ToLongFunction<Object> longTerm) {
        this.stages = stages;
        this.classifier = classifier;
        this.intTerm = intTerm;
        this.longTerm = longTerm;
    }

    @Override
    final void take(int index, Object item) {
        if (round() == 0) {
            table.clear(index, length);
            return;
        }
        Cursor at = new Cursor(index, item);
        Object element = pull(stages, at);
        int number = at.isPresent ? numberOf(element, at) : 0;
        if (groups != null) {
            groups.setInt(index, number);
        }
        if (at.isPresent && (intTerm != null || longTerm != null)) {
            terms.setLong(index, intTerm != null ? intTerm.applyAsInt(element) : longTerm.applyAsLong(element));
        }
    }

    int numberOf(Object element, Cursor at) {
        Object key = classifier == null ? element : classifier.apply(element);
        if (key == null && refusesNull) {
            throw new NullPointerException("element cannot be mapped to a null key");
        }
        return table.numberOf(key, at.index, joinsEqualObjects);
    }

    public static final class OfNumbers extends Group {
        public boolean areDoubles;

        public OfNumbers(Stage stages) {
            super(stages, null, null, null);
        }

        @Override
        int numberOf(Object element, Cursor at) {
            return table.numberOf(areDoubles ? Encoding.ordered(at.asDouble()) : at.bits, at.index);
        }
    }

    /** The classifier of {@code partitioningBy}. */
    public record Partitioning(Predicate<Object> predicate) implements Function<Object, Object> {
        @Override
        public Object apply(Object element) {
            return predicate.test(element) ? 1 : 0;
        }
    }

    /** Flags the first element of each group. */
    public static final class Firsts extends Fused implements IndexKernel {
        private final Column groups;
        private final Column firsts;
        private final Column flags;

        public Firsts(Column groups, Column firsts, Column flags) {
            this.groups = groups;
            this.firsts = firsts;
            this.flags = flags;
        }

        @Override
        public void run(int index) {
            flags.setFlag(index, firsts.getInt(groups.getInt(index)) == index);
        }
    }
}
