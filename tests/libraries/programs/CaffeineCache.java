// Jars: caffeine
// Compiles again at launch
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/** Reads a cache that the host has filled. */
public class CaffeineCache {

    public static void main(String[] args) throws Exception {
        Cache<Integer, String> unbounded = Caffeine.newBuilder().build();
        Cache<Integer, String> bounded = Caffeine.newBuilder().maximumSize(100).build();
        Trial.onDevice("unbounded", i -> unbounded.get(i % 20, k -> "v" + k));
        Trial.onDevice("bounded", i -> bounded.get(i % 20, k -> "v" + k));
    }
}
