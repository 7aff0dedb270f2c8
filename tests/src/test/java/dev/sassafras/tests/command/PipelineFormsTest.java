package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a pipeline that is put together at run time comes by its kernels. */
class PipelineFormsTest {
    private static final String IMPORTS =
            "import java.util.*; import java.util.function.*; import java.util.stream.*;\n";

    private static final String ACROSS_METHODS = """
            record Sale(int id, int units) {}
            static class Reports {
                private final Comparator<Sale> order;
                Reports(Comparator<Sale> order) { this.order = order; }
                List<Sale> top(Stream<Sale> sales, Predicate<Sale> test) {
                    return sales.filter(test).sorted(order).limit(2).toList();
                }
                static <R> R gather(Stream<Sale> sales, Collector<Sale, ?, R> collector) { return sales.collect(collector); }
            }
            static Stream<Sale> even(Stream<Sale> sales) { return sales.filter(sale -> sale.id() % 2 == 0); }
            // It gets only the JDK's streams, which the compiler cannot tell.
            static void delete(Stream<String> names) { names.forEach(name -> new java.io.File(name).delete()); }
            static void launch(Device device) {
                delete(Stream.empty());
                List<Sale> sales = new ArrayList<>();
                for (int i = 0; i < 20; i++) sales.add(new Sale(i, i * 7 % 5));
                Predicate<Sale> none = sale -> sale.units() == 0;
                Reports reports = new Reports(Comparator.comparingInt(Sale::units).reversed());
                System.out.println(reports.top(even(device.stream(sales)), none.negate()));
                System.out.println(Reports.gather(device.stream(sales), Collectors.groupingBy(Sale::units, Collectors.counting())));
                Function<IntStream, Integer> sum = IntStream::sum;
                IntStream many = device.range(0, 3);
                for (int i = 0; i < 60; i++) many = many.map(value -> value + 1);
                System.out.println(sum.apply(many));
            }
            """;

    private static final String EXPECTED = """
            [Sale[id=2, units=4], Sale[id=12, units=4]]
            {0=4, 1=4, 2=4, 3=4, 4=4}
            183
            """;

    @TempDir
    Path folder;

    private Project app(String members) {
        return new Project(folder.resolve("app"))
                .source("App", IMPORTS + Apps.source(members))
                .javac();
    }

    @Test
    void oneThatIsBuiltAcrossMethodsIsCompiledAheadOfTime() {
        assertEquals(
                EXPECTED,
                app(ACROSS_METHODS)
                        .compile()
                        .run("cpu", "-Dsassafras.strict=true", "App")
                        .output());
    }

    @Test
    void orElseAtLaunch() throws IOException {
        List<String> path = List.of(CLASSES, Tools.placeCompiler(folder).toString());
        String cache = "-Dsassafras.cache=" + folder.resolve("cache");
        assertEquals(
                EXPECTED,
                app(ACROSS_METHODS)
                        .runFrom(path, "cpu", cache, "-Dsassafras.strict=true", "App")
                        .output());
    }

    @Test
    void withNoKernelItIsRefused() {
        String output = app("static void launch(Device device) { device.range(0, 9).sum(); }")
                .runFrom(List.of(CLASSES), "cpu", "App")
                .output();
        assertTrue(output.startsWith("refused: There is no compiled kernel for a pipeline or a sort in App."), output);
    }
}
