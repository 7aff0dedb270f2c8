package dev.sassafras.integrations;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The checks are in {@code samples/spark}, whose driver prints each with what it expects and what it got. */
class SparkTest {
    private static final List<String> ABSENT_CARDS = List.of("61", "62");

    private static SparkCluster cluster;

    @BeforeAll
    static void build() throws Exception {
        cluster = new SparkCluster();
    }

    @Test
    void theManualsSnippetsBecomeKernels() throws Exception {
        cluster.sample
                .run(List.of(System.getProperty("sassafras.test.compiler"), "inspect", "target/jobs-all.jar"))
                .succeeds("ManualInJava", "ManualInScala");
    }

    @TestFactory
    Stream<DynamicTest> jobs() throws Exception {
        String printed = cluster.submit(
                        "com.acme.jobs.Jobs",
                        ABSENT_CARDS,
                        "spark.sassafras.device=cpu",
                        "spark.executor.extraJavaOptions=-Dsassafras.heap.max=64m " + Sample.SHORT_RUN)
                .succeeds("check\tScala", "check\ta dead context")
                .text();
        return printed.lines()
                .filter(line -> line.startsWith("check\t"))
                .map(line -> line.split("\t", 4))
                .map(check -> DynamicTest.dynamicTest(check[1], () -> assertEquals(check[2], check[3], check[1])));
    }
}
