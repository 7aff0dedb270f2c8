package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Accumulate;
import dev.sassafras.internal.fused.ObjectStages;
import dev.sassafras.internal.fused.Recipe;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Reduction;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.Collectors;

/** Fills a collector's container. */
@SuppressWarnings("unchecked") // A collector's types tie its functions to each other and to the elements.
final class Collecting {
    /** Its accumulator refuses a second value for a key in the JDK's words. */
    private static final BiConsumer<Object, Object> PUT_UNIQUE = (BiConsumer<Object, Object>) (Object)
            Collectors.toMap(ObjectStages.Entry::key, ObjectStages.Entry::value).accumulator();

    private Collecting() {}

    static Object container(Elements elements, Collector<Object, Object, Object> collector) {
        BiConsumer<Object, Object> accumulator = collector.accumulator();
        if (JdkFunction.onlyAdds(accumulator)) {
            return onHost(elements.whole(), collector.supplier(), accumulator);
        }
        JdkFunction known = JdkFunction.of(accumulator);
        if (known == JdkFunction.TO_UNIQUE_MAP) {
            Elements entries = elements.then(
                    Kind.OBJECT,
                    last -> new ObjectStages.ToEntry(
                            last, known.capture(accumulator, 0), known.capture(accumulator, 1)));
            return onHost(entries.evaluate(Source.ALL), collector.supplier(), PUT_UNIQUE);
        }
        Grouping grouping = Grouping.of(collector);
        if (grouping != null) {
            return grouping.fill(elements);
        }
        return container(elements, new Recipe.OfCollector(collector.supplier(), accumulator, collector.combiner()));
    }

    /** By the launch of {@code Device.collect}. */
    static Object container(Elements elements, Recipe recipe) {
        int count = elements.input().count();
        Accumulate kernel = new Accumulate(elements.stages(), recipe);
        Launch launch =
                elements.on().run(new Reduction.OfContainers(kernel, kernel, kernel, count, elements.items(count)));
        elements.input().whole();
        return count == 0 ? recipe.create() : ((Accumulate.Box) launch.results()[0]).container;
    }

    /** The container ends up in the Java heap with every element in it, so a device would only add to the work. */
    private static Object onHost(Batch batch, Supplier<Object> supplier, BiConsumer<Object, Object> accumulator) {
        Object container = supplier.get();
        for (Object element : batch.items()) {
            accumulator.accept(container, element);
        }
        batch.whole();
        return container;
    }
}
