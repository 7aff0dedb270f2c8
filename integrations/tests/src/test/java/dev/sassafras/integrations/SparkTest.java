package dev.sassafras.integrations;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The checks are in {@code samples/spark}, whose driver prints each with what it expects and what it got. */
@EnabledIfSystemProperty(named = "sassafras.test.thorough", matches = "true")
class SparkTest {
    private static final List<String> ABSENT_CARDS = List.of("61", "62");

    @TestFactory
    Stream<DynamicTest> jobs() throws Exception {
        String printed = SparkCluster.submit("com.acme.jobs.Jobs", "cpu", ABSENT_CARDS)
                .succeeds("check\tScala", "check\ta dead context")
                .text();
        return printed.lines()
                .filter(line -> line.startsWith("check\t"))
                .map(line -> line.split("\t", 4))
                .map(check -> DynamicTest.dynamicTest(check[1], () -> assertEquals(check[2], check[3], check[1])));
    }
}
