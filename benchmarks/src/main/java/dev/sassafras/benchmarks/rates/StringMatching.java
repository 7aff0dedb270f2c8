package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.IndexKernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Rate;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Screens records against a list of names by edit distance, from strings on the host to answers on the host. */
final class StringMatching implements Rate {
    private static final int LAUNCHES = 3;
    private static final int WATCHED_NAMES = 256;
    private static final String[] SYLLABLES =
            "an bel cor da el fin gar ho is jo ka lu mar no os pe ri sa tu".split(" ");

    @Override
    public String measure(Device device, boolean small) {
        int n = small ? 200 : 1_000_000;
        Random random = new Random(1);
        String[] watched =
                Stream.generate(() -> name(random)).limit(WATCHED_NAMES).toArray(String[]::new);
        String[] records =
                IntStream.range(0, n).mapToObj(id -> id + ";" + name(random)).toArray(String[]::new);
        int[] nearest = new int[n];
        IndexKernel kernel = i -> nearest[i] = nearest(records[i].substring(records[i].indexOf(';') + 1), watched);

        Launches launches = Launches.repeat(LAUNCHES, () -> device.forEach(n, kernel));
        int[] onDevice = nearest.clone();
        Arrays.fill(nearest, -1);
        // The first twentieth warms the JIT up.
        IntStream.range(0, n / 20).parallel().forEach(kernel::run);
        long start = System.nanoTime();
        IntStream.range(0, n).parallel().forEach(kernel::run);
        double stream = (System.nanoTime() - start) / 1e9;
        if (!Arrays.equals(onDevice, nearest)) {
            throw new IllegalStateException("The matches are not the JVM's");
        }
        double total = launches.medianSeconds(LaunchStats::totalTime);
        return String.format(
                Locale.ROOT,
                "%,d records, %d names: kernel %.3f s, %.3f s in all; stream %.2f s, %.1f times as long",
                n,
                WATCHED_NAMES,
                launches.medianSeconds(LaunchStats::kernelTime),
                total,
                stream,
                stream / total);
    }

    private static String name(Random random) {
        StringBuilder name = new StringBuilder();
        for (int k = 0, count = 5 + random.nextInt(3); k < count; k++) {
            name.append(k == 2 ? " " : "").append(SYLLABLES[random.nextInt(SYLLABLES.length)]);
        }
        return name.toString();
    }

    private static int nearest(String name, String[] watched) {
        int[] row = new int[name.length() + 1];
        int best = 0;
        int least = Integer.MAX_VALUE;
        for (int k = 0; k < watched.length; k++) {
            int distance = editDistance(name, watched[k], row);
            if (distance < least) {
                least = distance;
                best = k;
            }
        }
        return best;
    }

    private static int editDistance(String a, String b, int[] row) {
        for (int x = 0; x < row.length; x++) {
            row[x] = x;
        }
        for (int y = 0; y < b.length(); y++) {
            char letter = b.charAt(y);
            int diagonal = y;
            int left = y + 1;
            for (int x = 1; x < row.length; x++) {
                int above = row[x];
                left = Math.min(Math.min(left, above) + 1, diagonal + (a.charAt(x - 1) == letter ? 0 : 1));
                row[x] = left;
                diagonal = above;
            }
        }
        return row[a.length()];
    }
}
