// Jars: RoaringBitmap
import org.roaringbitmap.RoaringBitmap;

/** Set operations on compressed bitmaps with all three kinds of container. */
public class Roaring {

    public static void main(String[] args) throws Exception {
        RoaringBitmap members = new RoaringBitmap();
        for (int k = 0; k < 70_000; k += 3) {
            members.add(k);
        }
        members.add(140_000L, 150_000L);
        members.runOptimize();
        Trial.onDevice("sets", i -> {
            RoaringBitmap query = RoaringBitmap.bitmapOf(i, 3 * i, 66_000 + i, 140_000 + i);
            query.add(100L * i, 100L * i + 50);
            RoaringBitmap both = RoaringBitmap.and(members, query);
            both.add(members.rank(200 * i));
            return both;
        });
    }
}
