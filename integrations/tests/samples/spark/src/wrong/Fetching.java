import dev.sassafras.spark.GpuRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;

/** What plain Spark would have written. */
class Fetching {
    static JavaRDD<Integer> lookUp(JavaRDD<Integer> rows, Broadcast<int[]> table) {
        return GpuRDD.of(rows).map(i -> table.value()[i]);
    }
}
