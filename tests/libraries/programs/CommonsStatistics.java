// Jars: commons-statistics-distribution commons-rng-simple commons-rng-core commons-rng-client-api commons-rng-sampling
// Jars: commons-numbers-core commons-numbers-gamma commons-numbers-fraction commons-numbers-rootfinder
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.simple.RandomSource;
import org.apache.commons.statistics.distribution.ContinuousDistribution;
import org.apache.commons.statistics.distribution.GammaDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;

/** Distributions and seeded generators. The results are rounded, since they come from {@code Math.exp} and its kin. */
public class CommonsStatistics {

    public static void main(String[] args) throws Exception {
        ContinuousDistribution normal = NormalDistribution.of(1, 2);
        Trial.onDevice("distributions", i -> (float) (normal.cumulativeProbability(i / 100.0)
                + GammaDistribution.of(1 + i % 5, 2).inverseCumulativeProbability(0.3)));
        Trial.onDevice("sampling", i -> {
            UniformRandomProvider random = RandomSource.XO_RO_SHI_RO_128_PP.create((long) i);
            return (float) normal.createSampler(random).sample() + random.nextInt(10);
        });
    }
}
