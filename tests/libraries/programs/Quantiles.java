// Jars: HdrHistogram t-digest
import com.tdunning.math.stats.TDigest;
import org.HdrHistogram.Histogram;

/** Two sketches of a distribution. */
public class Quantiles {

    public static void main(String[] args) throws Exception {
        Trial.onDevice("HdrHistogram", i -> {
            Histogram histogram = new Histogram(100_000, 2);
            for (int k = 0; k < 100; k++) {
                histogram.recordValue(k * i);
            }
            return histogram.getValueAtPercentile(99) + histogram.getMean();
        });
        Trial.onDevice("t-digest", i -> {
            TDigest digest = TDigest.createMergingDigest(50);
            for (int k = 0; k < 100; k++) {
                digest.add(k * i % 101);
            }
            return (float) digest.quantile(0.9);
        });
    }
}
