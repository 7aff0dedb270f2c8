package com.acme.jobs;

import static com.acme.jobs.Report.check;
import static com.acme.jobs.Report.failure;

import dev.sassafras.Gpu;
import dev.sassafras.spark.DeadDevice;
import dev.sassafras.spark.GpuDataset;
import dev.sassafras.spark.GpuRDD;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.mapred.SequenceFileOutputFormat;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Tuple2;

/** Runs each job with plain Spark and on the device, on a cluster of two executors. */
public final class Jobs {
    private static final int ROWS = 1000;

    private final SparkSession session = SparkSession.builder().getOrCreate();
    private final JavaSparkContext spark = new JavaSparkContext(session.sparkContext());
    private final JavaRDD<Integer> numbers =
            spark.parallelize(IntStream.range(0, ROWS).boxed().toList(), 8);

    /** Joining these is not commutative. */
    record Run(int first, int last, boolean ascends) implements Serializable {
        Run join(Run next) {
            return new Run(first, next.last, ascends && next.ascends && last < next.first);
        }
    }

    record Slice(byte[] bytes, int start) {
        int first() {
            return bytes[start];
        }
    }

    static final class BadRow extends RuntimeException {
        BadRow(String message) {
            super(message);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Jobs jobs = new Jobs();
        jobs.spark.setLocalProperty("spark.sassafras.batchRows", "50");
        jobs.maps();
        jobs.reductions();
        jobs.broadcasts();
        jobs.datasets();
        jobs.refilledRows();
        Class.forName("com.acme.jobs.InScala")
                .getMethod("run", SparkSession.class)
                .invoke(null, jobs.session);
        jobs.failures();
        jobs.lostExecutors();
        jobs.session.stop();
    }

    private void maps() {
        JavaRDD<Option> options = numbers.map(Option::numbered);
        int steps = 20;
        check(
                "a map gives the same bits in the same order",
                options.map(option -> option.price(steps)).collect(),
                () -> GpuRDD.of(options).map(option -> option.price(steps)).collect());
        check(
                "rows run as compiled code, in batches of the size that was set",
                49,
                () -> Collections.max(GpuRDD.of(numbers)
                        .map(i -> Gpu.isOnDevice() ? Gpu.threadId() : -1)
                        .collect()));
        List<Integer> primes = new ArrayList<>(List.of(2, 3, 5));
        check(
                "a function captures a collection of the JDK's",
                numbers.map(i -> primes.get(i % 3)).collect(),
                () -> GpuRDD.of(numbers).map(i -> primes.get(i % 3)).collect());
        check(
                "a filter keeps the order, past batches that it empties",
                numbers.filter(i -> i % 3 == 0 && i / 100 != 2).collect(),
                () -> GpuRDD.of(numbers)
                        .filter(i -> Gpu.isOnDevice() && i % 3 == 0 && i / 100 != 2)
                        .collect());
        check("two executors take part", 2, () -> executors().size());
    }

    private void reductions() {
        check(
                "a reduction keeps the order, past empty partitions",
                new Run(0, 799, true),
                () -> runs(numbers.filter(i -> i < 800)));
        check(
                "a reduction by key gives Spark's own pairs",
                new TreeMap<>(numbers.mapToPair(i -> new Tuple2<>(i % 7, (long) i))
                        .reduceByKey(Long::sum)
                        .collectAsMap()),
                () -> new TreeMap<>(GpuRDD.of(numbers)
                        .reduceByKey(i -> i % 7, i -> (long) i, Long::sum)
                        .collectAsMap()));
        check("a reduction of no rows gives the identity", null, () -> runs(numbers.filter(i -> i < 0)));
    }

    private static Run runs(JavaRDD<Integer> rows) {
        return GpuRDD.of(rows).reduce(null, i -> new Run(i, i, true), Run::join);
    }

    private void broadcasts() {
        Broadcast<int[]> table =
                spark.broadcast(IntStream.range(0, ROWS).map(i -> i * i).toArray());
        List<Integer> squares = numbers.map(i -> i * i).collect();
        check(
                "a reduction reads a broadcast",
                numbers.map(i -> (long) i * i).reduce(Long::sum),
                () -> GpuRDD.of(numbers).reduceWith(table, 0L, values -> i -> (long) values[i], Long::sum));
        check(
                "a kernel may ask a broadcast for its value",
                squares,
                () -> GpuRDD.of(numbers).map(i -> table.value()[i]).collect());
        Broadcast<int[][]> cache = spark.broadcast(new int[1][]);
        check(
                "the outer function may fill a cache in a broadcast",
                squares,
                () -> GpuRDD.of(numbers)
                        .<int[][], Integer>mapWith(cache, holder -> {
                            holder[0] = holder[0] == null ? table.value().clone() : holder[0];
                            return i -> holder[0][i];
                        })
                        .collect());
        JavaRDD<Integer> two = spark.parallelize(List.of(0, 0), 2);
        check("broadcasts come and go", List.of(0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0, 0), () -> {
            List<Broadcast<int[]>> all = new ArrayList<>();
            IntStream.range(0, 6).forEach(i -> all.add(spark.broadcast(new int[] {i})));
            all.add(all.get(0));
            return all.stream()
                    .flatMap(each -> GpuRDD.of(two).mapWith(each, values -> i -> values[i]).collect().stream())
                    .toList();
        });
    }

    private void datasets() {
        Dataset<Long> ids = session.range(0, ROWS, 1, 4);
        check(
                "a Dataset is mapped",
                ids.map((MapFunction<Long, Double>) id -> Math.sqrt(id), Encoders.DOUBLE())
                        .collectAsList(),
                () -> GpuDataset.of(ids)
                        .map(id -> Math.sqrt(id), Encoders.DOUBLE())
                        .collectAsList());
        Broadcast<long[]> offset = spark.broadcast(new long[] {5});
        check(
                "a Dataset is mapped with a broadcast",
                session.range(5, ROWS + 5).collectAsList(),
                () -> GpuDataset.of(ids)
                        .mapWith(offset, by -> id -> id + by[0], Encoders.LONG())
                        .collectAsList());
        Dataset<Row> frame = ids.selectExpr("id", "id * 2 AS twice");
        check(
                "a DataFrame is reduced",
                frame.selectExpr("sum(id * twice)").first().get(0),
                () -> sumOfProducts(frame));
        Dataset<Row> withNull = ids.coalesce(1).selectExpr("id", "nullif(id, 7)");
        check(
                "a null that is read as a number gives Spark's own error",
                errorOf(() -> withNull.javaRDD().map(row -> row.getLong(1)).collect()),
                () -> errorOf(() -> sumOfProducts(withNull)));
        check(
                "rows that need the host are handed back",
                ids.map((MapFunction<Long, Long>) Jobs::nowAndThenOnTheHost, Encoders.LONG())
                        .collectAsList(),
                () -> GpuDataset.of(ids)
                        .map(id -> nowAndThenOnTheHost(id), Encoders.LONG())
                        .collectAsList());
    }

    /** Spark throws its own errors without wrapping them. */
    private static String errorOf(Runnable job) {
        try {
            job.run();
        } catch (RuntimeException e) {
            return e.toString();
        }
        throw new IllegalStateException("the job did not fail");
    }

    private static long nowAndThenOnTheHost(long id) {
        return id % 1000 == 7 ? -System.getProperty("java.home").length() : id;
    }

    private static long sumOfProducts(Dataset<Row> frame) {
        return GpuDataset.of(frame).reduce(0L, row -> row.getLong(0) * row.getLong(1), Long::sum);
    }

    private void failures() {
        JavaRDD<Integer> few = spark.parallelize(List.of(1, 2, 3), 1);
        check(
                "a kernel's exception fails the task as itself",
                new BadRow("no twos"),
                () -> failure(GpuRDD.of(few).map(i -> {
                    if (i == 2) {
                        throw new BadRow("no twos");
                    }
                    return i;
                })::count));
        check(
                "the card is the one that Spark assigned",
                true,
                () -> failureWith("spark.sassafras.device", "gpu", () -> runs(few))
                        .matches("(?s)Cannot open gpu:6[12]: .*"));
        check(
                "a bad batch size is named",
                "spark.sassafras.batchRows must be from 1 to 999999999, but is \"0\"",
                () -> failureWith("spark.sassafras.batchRows", "0", () -> runs(few)));
        Set<Long> before = executors();
        check(
                "a kernel that overflows its stack fails the task",
                "A launch on cpu failed with java.lang.StackOverflowError",
                () -> failure(GpuRDD.of(few).map(i -> endless(i))::count).getMessage());
        check(
                "a kernel that runs out of heap fails the task",
                true,
                () -> failure(GpuRDD.of(few).map(i -> new long[1 << 24 + i])::count)
                        .getMessage()
                        .contains("failed with java.lang.OutOfMemoryError"));
        check("their executors live on", false, () -> before.stream().anyMatch(Jobs::hasEnded));
    }

    private static int endless(int depth) {
        return depth < 0 ? 0 : endless(depth + 1) * 3 + endless(depth + 2);
    }

    private void refilledRows() {
        String file = Path.of("refilled").toAbsolutePath().toString();
        numbers.coalesce(2)
                .mapToPair(i -> new Tuple2<>(new IntWritable(i), new BytesWritable(new byte[] {(byte) (i * 7)})))
                .saveAsHadoopFile(file, IntWritable.class, BytesWritable.class, SequenceFileOutputFormat.class);
        JavaPairRDD<IntWritable, BytesWritable> read = spark.sequenceFile(file, IntWritable.class, BytesWritable.class);
        JavaRDD<IntWritable> keys = read.keys();
        check(
                "rows that are one Writable",
                keys.map(IntWritable::get).collect(),
                () -> GpuRDD.of(keys).map(IntWritable::get).collect());
        JavaRDD<Slice> slices = read.map(pair -> new Slice(pair._2().getBytes(), 0));
        check(
                "new rows that share Hadoop's buffer",
                slices.map(Slice::first).collect(),
                () -> GpuRDD.of(slices).map(Slice::first).collect());
        check(
                "a reduction of them",
                slices.map(Slice::first).reduce(Integer::sum),
                () -> GpuRDD.of(slices).reduce(0, Slice::first, Integer::sum));
        JavaRDD<InternalRow> unsafeRows =
                session.range(0, ROWS, 1, 2).queryExecution().toRdd().toJavaRDD();
        check(
                "rows that are one UnsafeRow",
                unsafeRows.map(row -> row.getLong(0)).collect(),
                () -> GpuRDD.of(unsafeRows)
                        .map(row -> row)
                        .map(row -> row.getLong(0))
                        .collect());
    }

    private String failureWith(String setting, String value, Callable<?> job) throws Exception {
        String before = spark.getLocalProperty(setting);
        spark.setLocalProperty(setting, value);
        try {
            return failure(job).getMessage();
        } finally {
            spark.setLocalProperty(setting, before);
        }
    }

    private void lostExecutors() {
        String pidFile = Path.of("dead-executor").toAbsolutePath().toString();
        Broadcast<Option> option = spark.broadcast(new Option(100, 105));
        JavaRDD<Double> prices = GpuRDD.of(numbers).mapWith(option, put -> i -> put.price(1 + i % 30));
        Set<Long> before = executors();
        check(
                "the answer is the same when an executor is killed in mid-partition",
                numbers.map(i -> option.value().price(1 + i % 30)).collect(),
                () -> prices.mapPartitions(rows -> {
                            List<Double> seen = new ArrayList<>();
                            while (rows.hasNext()) {
                                seen.add(rows.next());
                                if (seen.size() == 70
                                        && TaskContext.getPartitionId() == 3
                                        && TaskContext.get().attemptNumber() == 0) {
                                    new ProcessBuilder("sh", "-c", "kill -KILL $PPID")
                                            .start()
                                            .waitFor();
                                }
                            }
                            return seen.iterator();
                        })
                        .collect());
        check(
                "that executor is gone",
                1,
                () -> before.stream().filter(Jobs::hasEnded).count());

        check(
                "a dead context ends its executor, and the task runs in another",
                List.of(true),
                () -> spark.parallelize(List.of(0), 1)
                        .map(row -> DeadDevice.dieOrOutlive(pidFile))
                        .collect());
    }

    private Set<Long> executors() {
        return Set.copyOf(numbers.map(i -> ProcessHandle.current().pid()).collect());
    }

    private static boolean hasEnded(long pid) {
        return ProcessHandle.of(pid).isEmpty();
    }
}
