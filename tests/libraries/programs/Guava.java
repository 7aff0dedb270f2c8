// Jars: guava failureaccess
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;

/** Immutable collections of the host's, new collections, text and hashes. */
public class Guava {

    public static void main(String[] args) throws Exception {
        ImmutableList<Double> rates = ImmutableList.of(1.5, 2.5, 4.0);
        ImmutableMap<String, Integer> units = ImmutableMap.of("k0", 3, "k1", 5, "k2", 7);
        Trial.onDevice("immutable", i -> rates.get(i % rates.size()) * units.getOrDefault("k" + i % 6, -1));
        Trial.onDevice("text", i -> {
            var words = Splitter.on(',').trimResults().omitEmptyStrings().splitToList("a, b,, a ," + i);
            return Joiner.on('/').join(words)
                    + HashMultiset.create(words).count("a")
                    + Hashing.murmur3_128().hashString("row" + i, StandardCharsets.UTF_8);
        });
    }
}
