package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Simulates 300 events, of which 16 wait in a queue at any time. */
final class Events implements Benchmark {
    private record Event(double time, int kind) {}

    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        int[] seeds = Noise.ints(n, 1);
        int[] results = new int[n];
        return Problem.line(n, i -> results[i] = simulate(seeds[i]), Output.of(results));
    }

    private static int simulate(int seed) {
        PriorityQueue<Event> queue = new PriorityQueue<>(Comparator.comparingDouble(Event::time));
        for (int kind = 0; kind < 16; kind++) {
            queue.add(new Event(Noise.bits(kind, seed) * 0x1p-24, kind));
        }
        int served = 0;
        for (int step = 0; step < 300; step++) {
            Event next = queue.remove();
            served += next.kind();
            queue.add(new Event(next.time() + Noise.bits(16 + step, seed) * 0x1p-24 * (1 + next.kind()), next.kind()));
        }
        return served;
    }
}
