package dev.sassafras.integrations;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs only when it is named, as {@code make bench-spark} does. */
class SparkBenchmark {
    @Test
    void aComputeHeavyMap() throws Exception {
        String device = System.getenv().getOrDefault("SASSAFRAS_DEVICE", "cpu");
        List<String> cards = device.equals("gpu") ? List.of("0") : List.of("0", "1");
        new SparkCluster()
                .submit("com.acme.jobs.Benchmark", cards, "spark.sassafras.device=" + device)
                .succeeds("median")
                .text()
                .lines()
                .filter(line -> line.contains("steps each") || line.contains(" median "))
                .forEach(System.out::println);
    }
}
