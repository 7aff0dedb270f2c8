import dev.sassafras.Device;
import dev.sassafras.IndexFunction;
import java.io.File;
import java.lang.reflect.Array;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.text.StringCharacterIterator;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.zip.Adler32;

/** Code that only computes runs, whatever its package is for. */
public class AnyPackage {
    static final String[] TEXTS = {
        "Cr\u00e8me br\u00fbl\u00e9e", "A\u030a\u0323 \ufb01 \u2460", "\ud55c\uae00\u1100\u1161", ""
    };

    static Object normalize(int i) {
        Normalizer.Form form = Normalizer.Form.values()[i % 4];
        return Normalizer.normalize(TEXTS[i / 4], form) + Normalizer.isNormalized(TEXTS[i / 4], form);
    }

    static Object subclass(int i) {
        try {
            return (i == 0 ? Integer.class : String.class)
                    .asSubclass(Number.class)
                    .getName();
        } catch (ClassCastException e) {
            return e.toString();
        }
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            compare(device, "normal forms", 16, i -> normalize(i));
            compare(device, "classes", 2, i -> subclass(i));
            compare(device, "names", 3, i -> {
                URI uri = URI.create("http://example.org/a/../b" + i + "?q=1").normalize();
                return uri.getHost()
                        + new File(uri.getPath(), "c.txt").getParent()
                        + URLEncoder.encode(TEXTS[i], StandardCharsets.UTF_8);
            });
            compare(device, "odds and ends", 3, i -> {
                Adler32 sum = new Adler32();
                sum.update(TEXTS[i].getBytes(StandardCharsets.UTF_8));
                sum.update(-i);
                int[][] rows = (int[][]) Array.newInstance(int.class, i, 2);
                String[][] names = (String[][]) Array.newInstance(String.class, 2, i);
                return sum.getValue()
                        + Arrays.deepToString(rows)
                        + Arrays.deepToString(names)
                        + new StringCharacterIterator("abc", i).current()
                        + CompletableFuture.completedFuture(i)
                                .thenApply(k -> k * 2)
                                .getNow(-1);
            });
        }
    }

    static void compare(Device device, String label, int count, IndexFunction<Object> function) {
        List<Object> found = device.map(count, function);
        int same = 0;
        for (int i = 0; i < count; i++) {
            Object expected = function.apply(i);
            if (expected.equals(found.get(i))) same++;
            else System.out.println(expected + " is not " + found.get(i));
        }
        System.out.println(label + ": " + same + " of " + count);
    }
}
