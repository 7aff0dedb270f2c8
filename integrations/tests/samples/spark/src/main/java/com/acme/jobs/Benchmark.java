package com.acme.jobs;

import dev.sassafras.spark.GpuRDD;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Times a compute-heavy map beside plain Spark's, in turns, after a first round that is not timed. */
public final class Benchmark {
    private static final int ROWS = 20_000;
    private static final int STEPS = 500;
    private static final int ROUNDS = 5;

    public static void main(String[] arguments) {
        try (JavaSparkContext spark = new JavaSparkContext()) {
            JavaRDD<Option> options = spark.sc()
                    .range(0, ROWS, 1, 2)
                    .toJavaRDD()
                    .map(i -> Option.numbered((Long) i))
                    .cache();
            Supplier<List<Double>> plain = options.map(option -> option.price(STEPS))::collect;
            Supplier<List<Double>> device = GpuRDD.of(options).map(option -> option.price(STEPS))::collect;
            if (!plain.get().equals(device.get())) {
                throw new AssertionError("the prices differ");
            }
            double[] plainSeconds = new double[ROUNDS];
            double[] deviceSeconds = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                plainSeconds[round] = seconds(plain);
                deviceSeconds[round] = seconds(device);
            }
            System.out.printf("%d options, %d steps each%n", ROWS, STEPS);
            print("plain Spark", plainSeconds);
            print(spark.getConf().get("spark.sassafras.device"), deviceSeconds);
        }
    }

    private static double seconds(Supplier<?> job) {
        long start = System.nanoTime();
        job.get();
        return (System.nanoTime() - start) / 1e9;
    }

    private static void print(String name, double[] seconds) {
        Arrays.sort(seconds);
        System.out.printf(
                "%-12s median %.2f s, from %.2f to %.2f%n", name, seconds[ROUNDS / 2], seconds[0], seconds[ROUNDS - 1]);
    }
}
