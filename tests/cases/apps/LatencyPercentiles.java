// Builds a log-linear histogram of request latencies for each service, then reads percentiles off its running total.
// Two block-shaped kernels; the samples and histograms stay on the device between them.
import dev.sassafras.*;
import java.util.*;

public class LatencyPercentiles {
    private static final int SUB_BITS = 3, BUCKETS = 192, BLOCKS_PER_SERVICE = 3, THREADS = 64;
    private static final int[] PER_MILLE = {500, 900, 990, 999};

    /** Exact below 16 microseconds; above that, eight buckets to each power of two. */
    static int bucketOf(int micros) {
        int shift = Math.max(0, 31 - Integer.numberOfLeadingZeros(micros) - SUB_BITS);
        return Math.min(BUCKETS - 1, (shift << SUB_BITS) + (micros >>> shift));
    }

    static int highestIn(int bucket) {
        int shift = Math.max(0, (bucket >> SUB_BITS) - 1);
        return ((bucket - (shift << SUB_BITS) + 1) << shift) - 1;
    }

    record Service(String name, int objectiveMicros, int[] samples) {
        static Service simulate(String name, int requests, int medianMicros, double spread, Random random) {
            int[] samples = new int[requests];
            for (int i = 0; i < requests; i++) {
                int stall = random.nextInt(400) == 0 ? 50_000 + random.nextInt(900_000) : 0;
                samples[i] = (int) (medianMicros * StrictMath.exp(spread * random.nextGaussian())) + stall;
            }
            return new Service(name, 4 * medianMicros, samples);
        }
    }

    static final class Summary {
        static final int SUM = 0, BREACHES = 1, FASTEST = 2, SLOWEST = 3;

        final int[] histogram = new int[BUCKETS];
        final int[] cumulative = new int[BUCKETS];
        final int[] percentiles = new int[PER_MILLE.length];
        final long[] totals = {0, 0, Long.MAX_VALUE, Long.MIN_VALUE};
    }

    /** Block row y takes service y. Each block counts in shared memory and publishes once. */
    record Tally(List<Service> services, List<Summary> summaries) implements Kernel {
        @Override
        public void gpuMethod() {
            Service service = services.get(Gpu.blockIdxY());
            Summary summary = summaries.get(Gpu.blockIdxY());
            int[] samples = service.samples();
            int[] counts = Shared.ints(BUCKETS);
            long sum = 0, slowest = Long.MIN_VALUE;
            int fastest = Integer.MAX_VALUE, breaches = 0;

            // The whole block makes the same number of turns, so that every lane takes part in every vote.
            int stride = Gpu.gridDimX() * Gpu.blockDimX();
            for (int base = Gpu.blockIdxX() * Gpu.blockDimX(); base < samples.length; base += stride) {
                int i = base + Gpu.threadIdxX();
                boolean late = false;
                if (i < samples.length) {
                    int micros = samples[i];
                    Atomics.add(counts, bucketOf(micros), 1);
                    sum += micros;
                    fastest = Math.min(fastest, micros);
                    // The index rides in the low half, to tell which request was the slowest.
                    slowest = Math.max(slowest, (long) micros << 32 | i);
                    late = micros > service.objectiveMicros();
                }
                breaches += Integer.bitCount(Warp.ballot(late));
            }
            for (int distance = Warp.SIZE / 2; distance > 0; distance /= 2) {
                sum += Warp.shuffleDown(sum, distance);
                fastest = Math.min(fastest, Warp.shuffleXor(fastest, distance));
                slowest = Math.max(slowest, Warp.shuffleXor(slowest, distance));
            }
            if (Warp.lane() == 0) {
                Atomics.add(summary.totals, Summary.SUM, sum);
                Atomics.add(summary.totals, Summary.BREACHES, (long) breaches);
                Atomics.min(summary.totals, Summary.FASTEST, (long) fastest);
                Atomics.max(summary.totals, Summary.SLOWEST, slowest);
            }
            Gpu.barrier();
            for (int bucket = Gpu.threadIdxX(); bucket < BUCKETS; bucket += Gpu.blockDimX()) {
                if (counts[bucket] > 0) Atomics.add(summary.histogram, bucket, counts[bucket]);
            }
        }
    }

    /** One block for each service and one thread for each bucket; the bucket that a rank falls in reports it. */
    record Rank(List<Summary> summaries) implements Kernel {
        @Override
        public void gpuMethod() {
            Summary summary = summaries.get(Gpu.blockIdxX());
            int bucket = Gpu.threadIdxX(), warp = bucket / Warp.SIZE;
            int[] warpTotals = Shared.ints(BUCKETS / Warp.SIZE);
            int own = summary.histogram[bucket];
            int upToHere = warpPrefixSum(own);
            if (Warp.lane() == Warp.SIZE - 1) warpTotals[warp] = upToHere;
            Gpu.barrier();

            long requests = 0;
            for (int w = 0; w < warpTotals.length; w++) {
                if (w < warp) upToHere += warpTotals[w];
                requests += warpTotals[w];
            }
            summary.cumulative[bucket] = upToHere;
            for (int p = 0; p < PER_MILLE.length; p++) {
                long rank = (requests * PER_MILLE[p] + 999) / 1000;
                if (upToHere - own < rank && rank <= upToHere) summary.percentiles[p] = highestIn(bucket);
            }
        }

        private static int warpPrefixSum(int value) {
            for (int distance = 1; distance < Warp.SIZE; distance *= 2) {
                int below = Warp.shuffleUp(value, distance);
                if (Warp.lane() >= distance) value += below;
            }
            return value;
        }
    }

    private static boolean agreesWithSorting(Service service, Summary summary) {
        int[] sorted = Arrays.stream(service.samples()).sorted().toArray();
        int[] expected = Arrays.stream(PER_MILLE)
                .map(p -> highestIn(bucketOf(sorted[(sorted.length * p + 999) / 1000 - 1])))
                .toArray();
        return Arrays.equals(expected, summary.percentiles);
    }

    public static void main(String[] args) {
        Random random = new Random(8128);
        List<Service> services = List.of(
                Service.simulate("cache", 9_001, 40, 0.9, random),
                Service.simulate("search", 6_500, 18_000, 0.7, random),
                Service.simulate("checkout", 2_222, 95_000, 0.5, random),
                Service.simulate("admin", 75, 4_000, 1.2, random));
        List<Summary> summaries =
                services.stream().map(service -> new Summary()).toList();

        try (Device gpu = Device.open();
                Resident data = gpu.keep(services, summaries)) {
            gpu.launch(
                    Grid.blocks(BLOCKS_PER_SERVICE, services.size()).threads(THREADS), new Tally(services, summaries));
            gpu.launch(Grid.blocks(services.size()).threads(BUCKETS), new Rank(summaries));
            data.download(summaries);
        }

        long checksum = 0;
        boolean agrees = true;
        for (int s = 0; s < services.size(); s++) {
            Service service = services.get(s);
            Summary summary = summaries.get(s);
            long[] totals = summary.totals;
            int requests = summary.cumulative[BUCKETS - 1];
            System.out.printf(
                    Locale.ROOT,
                    "%s: %d requests, %d over the objective, total %d, min %d, max %d (request %d)%n",
                    service.name(),
                    requests,
                    totals[Summary.BREACHES],
                    totals[Summary.SUM],
                    totals[Summary.FASTEST],
                    totals[Summary.SLOWEST] >>> 32,
                    (int) totals[Summary.SLOWEST]);
            System.out.println("  p50, p90, p99, p99.9 at most " + Arrays.toString(summary.percentiles));
            checksum = (checksum * 1_000_003 + Arrays.hashCode(summary.histogram)) * 1_000_003
                    + Arrays.hashCode(summary.cumulative);
            agrees &= agreesWithSorting(service, summary);
        }
        System.out.println("agrees with sorting: " + agrees);
        System.out.println("checksum " + Long.toHexString(checksum));
    }
}
