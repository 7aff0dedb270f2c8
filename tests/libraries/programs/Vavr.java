// Jars: vavr
import io.vavr.collection.HashMap;
import io.vavr.collection.List;
import io.vavr.collection.Map;
import io.vavr.collection.Vector;
import io.vavr.control.Try;

/** Persistent collections and {@code Try}. */
public class Vavr {

    public static void main(String[] args) throws Exception {
        Map<String, Integer> units = HashMap.of("k0", 3, "k1", 5);
        Trial.onDevice(
                "collections",
                i -> List.range(0, i % 9)
                                .map(k -> k * i)
                                .filter(k -> k % 2 == 0)
                                .foldLeft(0, Integer::sum)
                        + units.put("k2", i).get("k" + i % 4).getOrElse(-1)
                        + Vector.of(i, 2).append(3).mkString(",")
                        + Try.of(() -> 100 / (i % 5)).getOrElse(0));
    }
}
