package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Sorts 64 records by a chain of comparators. */
final class Ranking implements Benchmark {
    private static final Comparator<Player> ORDER = Comparator.comparingInt(Player::team)
            .thenComparing(Comparator.comparingDouble(Player::score).reversed())
            .thenComparingInt(Player::number);

    private record Player(int number, int team, double score) {}

    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        int[] seeds = Noise.ints(n, 1);
        int[] results = new int[n];
        return Problem.line(n, i -> results[i] = rank(seeds[i]), Output.of(results));
    }

    private static int rank(int seed) {
        List<Player> players = new ArrayList<>();
        for (int k = 0; k < 64; k++) {
            players.add(new Player(k, Noise.bits(k, seed) % 4, Noise.bits(k + 64, seed) % 50 * 0.5));
        }
        players.sort(ORDER);
        return players.get(0).number() * 64 + players.get(31).number();
    }
}
