// Jars: datasketches-java datasketches-memory
import org.apache.datasketches.hll.HllSketch;

/** Counts distinct values. */
public class Sketches {

    public static void main(String[] args) throws Exception {
        Trial.onDevice("HLL", i -> {
            var sketch = new HllSketch(8);
            for (int k = 0; k < i; k++) {
                sketch.update((long) k * k);
            }
            return (float) sketch.getEstimate();
        });
    }
}
