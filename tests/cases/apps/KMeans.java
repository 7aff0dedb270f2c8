// Clusters sensor readings by k-means with farthest-point seeding; the readings stay on the device throughout.
// Prints the rounds needed, each cluster's size and centre, the inertia and checksums of labels and centres.
import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.Resident;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;

public class KMeans {
    static final int READINGS = 20_000, DIMENSIONS = 6, CLUSTERS = 8, MAX_ROUNDS = 60;

    static final class Reading {
        final float[] features;
        int cluster = -1;
        double squaredDistance = Double.POSITIVE_INFINITY;

        Reading(float[] features) {
            this.features = features;
        }

        double squaredDistanceTo(double[] centre) {
            double sum = 0;
            for (int d = 0; d < features.length; d++) {
                double difference = features[d] - centre[d];
                sum += difference * difference;
            }
            return sum;
        }

        /** Joins the nearest centre and tells whether that is a change. */
        boolean assign(double[][] centres) {
            int before = cluster;
            squaredDistance = Double.POSITIVE_INFINITY;
            for (int c = 0; c < centres.length; c++) {
                double distance = squaredDistanceTo(centres[c]);
                if (distance < squaredDistance) {
                    squaredDistance = distance;
                    cluster = c;
                }
            }
            return cluster != before;
        }
    }

    /** Sums are in fixed point, so the order in which threads add to them cannot move a centre. */
    record Totals(long[][] sums, int[] counts) {
        private static final double SCALE = 1 << 24;

        Totals() {
            this(new long[CLUSTERS][DIMENSIONS], new int[CLUSTERS]);
        }

        void add(Reading reading) {
            Atomics.add(counts, reading.cluster, 1);
            for (int d = 0; d < DIMENSIONS; d++) {
                Atomics.add(sums[reading.cluster], d, Math.round(reading.features[d] * SCALE));
            }
        }

        void drainInto(double[][] centres) {
            for (int c = 0; c < CLUSTERS; c++) {
                if (counts[c] == 0) throw new IllegalStateException("cluster " + c + " is empty");
                for (int d = 0; d < DIMENSIONS; d++) centres[c][d] = sums[c][d] / SCALE / counts[c];
                Arrays.fill(sums[c], 0);
            }
            Arrays.fill(counts, 0);
        }
    }

    record Outlier(int index, double squaredDistance, float[] features) {
        static final Outlier NONE = new Outlier(-1, Double.NEGATIVE_INFINITY, new float[0]);

        Outlier farther(Outlier other) {
            return other.squaredDistance > squaredDistance ? other : this;
        }
    }

    static double[][] seed(Device gpu, List<Reading> readings) {
        var centres = new double[CLUSTERS][DIMENSIONS];
        double[] latest = new double[DIMENSIONS];
        for (int c = 0; c < CLUSTERS; c++) {
            double[] from = latest;
            Outlier next = gpu.reduce(
                    READINGS,
                    Outlier.NONE,
                    i -> {
                        Reading reading = readings.get(i);
                        reading.squaredDistance = Math.min(reading.squaredDistance, reading.squaredDistanceTo(from));
                        return new Outlier(i, reading.squaredDistance, reading.features.clone());
                    },
                    Outlier::farther);
            Arrays.setAll(centres[c], d -> next.features()[d]);
            latest = centres[c];
        }
        return centres;
    }

    static List<Reading> simulate(Random random) {
        var modes = new double[CLUSTERS][DIMENSIONS];
        for (double[] mode : modes) Arrays.setAll(mode, d -> 20 * random.nextDouble() - 10);
        var readings = new ArrayList<Reading>();
        while (readings.size() < READINGS) {
            double[] mode = modes[random.nextInt(CLUSTERS)];
            var features = new float[DIMENSIONS];
            for (int d = 0; d < DIMENSIONS; d++) features[d] = (float) (mode[d] + 3 * random.nextGaussian());
            readings.add(new Reading(features));
        }
        return readings;
    }

    public static void main(String[] args) {
        List<Reading> readings = simulate(new Random(23));
        var moves = new ArrayList<Integer>();
        double[][] centres;
        double inertia;
        try (Device gpu = Device.open();
                Resident data = gpu.keep(readings)) {
            centres = seed(gpu, readings);
            var totals = new Totals();
            try (Resident model = gpu.keep(centres, totals)) {
                int moved;
                do {
                    moved = gpu.reduceInt(READINGS, 0, i -> readings.get(i).assign(centres) ? 1 : 0, Integer::sum);
                    moves.add(moved);
                    gpu.forEach(readings, totals::add);
                    model.download();
                    totals.drainInto(centres);
                    model.upload(centres, totals);
                } while (moved > 0 && moves.size() < MAX_ROUNDS);
            }
            inertia = gpu.reduceDouble(READINGS, 0.0, i -> readings.get(i).squaredDistance, Double::sum);
            data.download(readings);
        }

        System.out.println(moves.size() + " rounds, readings moved " + moves);
        var sizes = readings.stream().collect(Collectors.groupingBy(r -> r.cluster, Collectors.counting()));
        for (int c = 0; c < CLUSTERS; c++) {
            String centre = Arrays.stream(centres[c])
                    .mapToObj(v -> String.format(Locale.ROOT, "%7.3f", v))
                    .collect(Collectors.joining(" "));
            System.out.printf(Locale.ROOT, "cluster %d: %5d readings around %s%n", c, sizes.get(c), centre);
        }
        System.out.printf(Locale.ROOT, "inertia per reading %.4f%n", inertia / READINGS);
        long labels = 0;
        for (Reading r : readings) {
            labels = (labels * 1_000_003 + r.cluster) * 1_000_003 + Double.doubleToLongBits(r.squaredDistance);
        }
        System.out.printf("label checksum %016x, centre checksum %08x%n", labels, Arrays.deepHashCode(centres));
    }
}
