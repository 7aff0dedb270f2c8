// Jars: eclipse-collections eclipse-collections-api
// Compiles again at launch
import org.eclipse.collections.api.factory.Lists;
import org.eclipse.collections.api.list.ImmutableList;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.eclipse.collections.impl.map.mutable.primitive.IntIntHashMap;

/** The factories are found by a service loader. */
public class EclipseCollections {

    public static void main(String[] args) throws Exception {
        ImmutableList<String> words = Lists.immutable.of("fig", "apple", "plum", "cherry");
        Trial.onDevice(
                "objects",
                i -> words.select(word -> word.length() > i % 5)
                                .collect(String::toUpperCase)
                                .toSortedList()
                                .makeString("/")
                        + Lists.mutable.of(i, 1, i).toBag().sizeDistinct());
        Trial.onDevice("primitives", i -> {
            var counts = new IntIntHashMap();
            IntArrayList.newListWith(i, 3, i % 7, 3).forEach(k -> counts.addToValue(k, 1));
            return counts.keysView().select(k -> k > 2).sum() + counts.max();
        });
    }
}
