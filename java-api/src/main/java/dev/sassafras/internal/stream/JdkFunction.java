package dev.sassafras.internal.stream;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.Raw;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collector;
import java.util.stream.Collectors;

/**
 * The functions behind the JDK's comparators and collectors that have a faster way here. Each is known by the class of a
 * sample, and its captures by where the sample holds the functions that it was made from. Any other is {@link #OTHER}, and
 * runs as it is. So is one whose sample is not as expected, and all are where there is no native library to look inside.
 */
enum JdkFunction {
    COMPARING(Comparator.comparing(Probe.FUNCTION), Probe.FUNCTION),
    COMPARING_INT(Comparator.comparingInt(Probe.TO_INT), Probe.TO_INT),
    COMPARING_LONG(Comparator.comparingLong(Probe.TO_LONG), Probe.TO_LONG),
    COMPARING_DOUBLE(Comparator.comparingDouble(Probe.TO_DOUBLE), Probe.TO_DOUBLE),
    REVERSED(Probe.COMPARATOR.reversed(), Probe.COMPARATOR),
    THEN_COMPARING(Probe.COMPARATOR.thenComparing(Probe.TIE_BREAKER), Probe.COMPARATOR, Probe.TIE_BREAKER),

    /** This and the following are accumulators. */
    GROUPING(
            Collectors.groupingBy(Probe.FUNCTION, Probe.COLLECTOR).accumulator(),
            Probe.FUNCTION,
            Probe.COLLECTOR.supplier(),
            Probe.COLLECTOR.accumulator()),
    PARTITIONING(
            Collectors.partitioningBy(Probe.PREDICATE, Probe.COLLECTOR).accumulator(),
            Probe.PREDICATE,
            Probe.COLLECTOR.accumulator()),
    TO_MAP(
            Collectors.toMap(Probe.FUNCTION, Probe.VALUE, Probe.OPERATOR).accumulator(),
            Probe.FUNCTION,
            Probe.VALUE,
            Probe.OPERATOR),
    TO_UNIQUE_MAP(Collectors.toMap(Probe.FUNCTION, Probe.VALUE).accumulator(), Probe.FUNCTION, Probe.VALUE),
    SUMMING_INT(Collectors.summingInt(Probe.TO_INT).accumulator(), Probe.TO_INT),
    SUMMING_LONG(Collectors.summingLong(Probe.TO_LONG).accumulator(), Probe.TO_LONG),
    AVERAGING_INT(Collectors.averagingInt(Probe.TO_INT).accumulator(), Probe.TO_INT),
    AVERAGING_LONG(Collectors.averagingLong(Probe.TO_LONG).accumulator(), Probe.TO_LONG),

    /** The combiner of {@link #GROUPING}. */
    MAP_MERGER(Collectors.groupingBy(Probe.FUNCTION, Probe.COLLECTOR).combiner(), Probe.COLLECTOR.combiner()),

    OTHER(null);

    private static final JdkFunction[] ALL = values();

    /** Null if the sample is not as expected. */
    private final Class<?> type;

    private final long[] offsets;

    /** Functions that are never called. Each is an object of its own. */
    private static final class Probe {
        static final Function<Object, String> FUNCTION = any -> "";
        static final Function<Object, Object> VALUE = any -> any;
        static final ToIntFunction<Object> TO_INT = any -> 0;
        static final ToLongFunction<Object> TO_LONG = any -> 0;
        static final ToDoubleFunction<Object> TO_DOUBLE = any -> 0;
        static final Predicate<Object> PREDICATE = any -> true;
        static final BinaryOperator<Object> OPERATOR = (left, right) -> left;
        static final Comparator<Object> COMPARATOR = (left, right) -> 0;
        static final Comparator<Object> TIE_BREAKER = (left, right) -> 1;
        static final Collector<Object, Object, Object> COLLECTOR =
                Collector.of(Object::new, (all, any) -> {}, OPERATOR);
    }

    JdkFunction(Object sample, Object... captures) {
        this.offsets = sample == null ? null : offsetsOf(sample, captures);
        this.type = offsets == null ? null : sample.getClass();
    }

    static JdkFunction of(Object function) {
        for (JdkFunction known : ALL) {
            if (known.type == function.getClass()) {
                return known;
            }
        }
        return OTHER;
    }

    /** Whether an accumulator of {@code Collectors} only adds to a collection or a text, as {@code List::add} does. */
    static boolean onlyAdds(Object accumulator) {
        Class<?> type = accumulator.getClass();
        return type.getNestHost() == Collectors.class && type.getDeclaredFields().length == 0;
    }

    /** One of the functions that it was made from, in the order above; null for {@link #OTHER}. */
    @SuppressWarnings("unchecked") // The callers know what each was made from.
    <F> F capture(Object function, int number) {
        return this == OTHER ? null : (F) Raw.getReference(function, offsets[number]);
    }

    private static long[] offsetsOf(Object sample, Object[] captures) {
        long[] offsets = new long[captures.length];
        try {
            for (DeclaredField field : DeclaredField.of(sample.getClass(), false)) {
                int number = Arrays.asList(captures).indexOf(Raw.getReference(sample, field.offset()));
                if (number >= 0) {
                    offsets[number] = field.offset();
                }
            }
        } catch (LinkageError | DeviceException noNativeLibrary) {
            return null;
        }
        return Arrays.stream(offsets).allMatch(offset -> offset != 0) ? offsets : null;
    }
}
