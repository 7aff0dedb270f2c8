// Jars: hppc
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.ObjectDoubleHashMap;
import com.carrotsearch.hppc.cursors.IntIntCursor;

/** Maps and lists of primitives. */
public class Hppc {

    public static void main(String[] args) throws Exception {
        var prices = new ObjectDoubleHashMap<String>();
        for (int k = 0; k < 100; k++) {
            prices.put("k" + k, k / 4.0);
        }
        Trial.onDevice("maps", i -> {
            var counts = new IntIntHashMap();
            for (int k = 0; k < 50; k++) {
                counts.addTo(k * i % 17, 1);
            }
            var products = new IntArrayList();
            for (IntIntCursor entry : counts) {
                products.add(entry.key * entry.value);
            }
            return products.sort().toString() + prices.getOrDefault("k" + i, -1);
        });
    }
}
