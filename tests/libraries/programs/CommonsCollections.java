// Jars: commons-collections4
import java.util.List;
import org.apache.commons.collections4.Bag;
import org.apache.commons.collections4.CollectionUtils;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.collections4.bag.HashBag;
import org.apache.commons.collections4.map.LRUMap;
import org.apache.commons.collections4.multimap.ArrayListValuedHashMap;
import org.apache.commons.collections4.trie.PatriciaTrie;

/** Bags, multimaps, a trie and a bounded map. */
public class CommonsCollections {

    public static void main(String[] args) throws Exception {
        PatriciaTrie<Integer> trie = new PatriciaTrie<>();
        for (int k = 0; k < 300; k++) {
            trie.put("k" + k, k);
        }
        Trial.onDevice("the host's trie", i -> trie.prefixMap("k" + i % 40).size() + trie.getOrDefault("k" + i, -1));
        Trial.onDevice("new collections", i -> {
            Bag<Integer> bag = new HashBag<>();
            var recent = new LRUMap<Integer, Integer>(4);
            var groups = new ArrayListValuedHashMap<Integer, Integer>();
            for (int k = 0; k < 20; k++) {
                bag.add(k * i % 7);
                recent.put(k * i % 9, k);
                groups.put(k % 3, k + i);
            }
            return bag.getCount(0) + " " + recent + ListUtils.partition(groups.get(1), 3)
                    + CollectionUtils.intersection(bag.uniqueSet(), List.of(1, 2, 3));
        });
    }
}
