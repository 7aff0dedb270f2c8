package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Works out the 60 instalments of a loan, to the cent. */
final class Loan implements Benchmark {
    private static final BigDecimal MONTHS = BigDecimal.valueOf(12);

    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        int[] seeds = Noise.ints(n, 1);
        int[] results = new int[n];
        return Problem.line(n, i -> results[i] = interest(seeds[i]), Output.of(results));
    }

    private static int interest(int seed) {
        BigDecimal balance = BigDecimal.valueOf(1_000_000 + seed, 2);
        BigDecimal rate = BigDecimal.valueOf(200 + seed % 500, 4).divide(MONTHS, 8, RoundingMode.HALF_EVEN);
        BigDecimal payment = balance.divide(BigDecimal.valueOf(50), 2, RoundingMode.HALF_UP);
        BigDecimal total = BigDecimal.ZERO;
        for (int month = 0; month < 60; month++) {
            BigDecimal interest = balance.multiply(rate).setScale(2, RoundingMode.HALF_EVEN);
            total = total.add(interest);
            balance = balance.add(interest).subtract(payment).max(BigDecimal.ZERO);
        }
        return total.movePointRight(2).intValue();
    }
}
