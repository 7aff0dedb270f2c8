package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.time.DayOfWeek;
import java.time.LocalDate;

/** Finds the working days on which 60 monthly payments fall due. */
final class Calendar implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        int[] seeds = Noise.ints(n, 1);
        int[] results = new int[n];
        return Problem.line(n, i -> results[i] = delays(seeds[i]), Output.of(results));
    }

    private static int delays(int seed) {
        LocalDate start = LocalDate.ofEpochDay(seed % 20_000);
        int delay = 0;
        for (int month = 1; month <= 60; month++) {
            LocalDate due = start.plusMonths(month);
            for (; due.getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0; delay++) {
                due = due.plusDays(1);
            }
        }
        return delay;
    }
}
