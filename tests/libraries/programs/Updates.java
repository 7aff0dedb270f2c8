// Jars: RoaringBitmap HdrHistogram hppc joml commons-collections4 joda-money guava failureaccess
import com.carrotsearch.hppc.IntIntHashMap;
import com.google.common.util.concurrent.AtomicDouble;
import dev.sassafras.Device;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;
import org.apache.commons.collections4.map.LRUMap;
import org.joda.money.CurrencyUnit;
import org.joda.money.Money;
import org.joml.Vector3d;
import org.roaringbitmap.RoaringBitmap;

/** Kernels that change the host's objects of several libraries, and reductions to such objects. */
public class Updates {
    record Account(RoaringBitmap days, IntIntHashMap counts, LRUMap<Integer, String> recent, Vector3d place) {
        Account(int k) {
            this(RoaringBitmap.bitmapOf(k), new IntIntHashMap(), new LRUMap<>(3), new Vector3d(k, 1, 2));
        }

        void update() {
            int first = days.first();
            for (int k = 0; k < 40; k++) {
                days.add(first + k * 5000);
                counts.addTo(k * first, k);
                recent.put(k * first % 7, "v" + k);
            }
            place.cross(0, 1, 0).normalize();
        }
    }

    static List<Account> accounts() {
        return IntStream.range(0, 100).mapToObj(Account::new).toList();
    }

    public static void main(String[] args) throws Exception {
        try (Device opened = Device.open()) {
            Device device =
                    opened.withListener(stats -> Trial.same("handed back", java.util.Map.of(), stats.handedBack()));
            List<Account> expected = accounts();
            List<Account> actual = accounts();
            expected.forEach(Account::update);
            device.forEach(actual, Account::update);
            Trial.same("accounts", expected, actual);

            Histogram plain = new AtomicHistogram(100_000, 2);
            Histogram shared = new AtomicHistogram(100_000, 2);
            IntStream.range(0, 1000).forEach(i -> plain.recordValue(i * 7));
            device.forEach(1000, i -> shared.recordValue(i * 7));
            Trial.same("histogram", plain, shared);

            AtomicDouble sum = new AtomicDouble();
            device.forEach(1000, i -> sum.addAndGet(i / 2.0));
            Trial.same("sum", 249_750.0, sum.get());

            RoaringBitmap squares = RoaringBitmap.bitmapOf(
                    IntStream.range(0, 1000).map(i -> i * i).toArray());
            Trial.same(
                    "union",
                    squares,
                    device.collect(
                            1000, RoaringBitmap::new, (RoaringBitmap set, int i) -> set.add(i * i), (a, b) -> a.or(b)));

            List<Money> amounts = IntStream.range(0, 1000)
                    .mapToObj(k -> Money.ofMinor(CurrencyUnit.EUR, k))
                    .toList();
            Trial.same(
                    "total",
                    Money.total(amounts),
                    device.reduce(amounts, Money.zero(CurrencyUnit.EUR), amount -> amount, Money::plus));
        }
    }
}
