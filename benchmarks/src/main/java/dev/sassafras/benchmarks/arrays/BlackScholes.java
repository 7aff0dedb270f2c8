package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Prices European call and put options. */
final class BlackScholes implements Benchmark {
    private static final double RATE = 0.02;
    private static final double VOLATILITY = 0.3;

    @Override
    public Problem create(boolean small) {
        int n = small ? 5000 : 1 << 26;
        float[] spots = Noise.floats(n, 1);
        float[] strikes = Noise.floats(n, 2);
        float[] terms = Noise.floats(n, 3);
        float[] calls = new float[n];
        float[] puts = new float[n];
        return Problem.line(
                n,
                i -> {
                    double spot = 5 + 25.0 * spots[i];
                    double strike = 1 + 99.0 * strikes[i];
                    double years = 0.25 + 9.75 * terms[i];
                    double spread = VOLATILITY * Math.sqrt(years);
                    double d1 = (Math.log(spot / strike) + (RATE + VOLATILITY * VOLATILITY / 2) * years) / spread;
                    double p1 = normal(d1);
                    double p2 = normal(d1 - spread);
                    double discounted = strike * Math.exp(-RATE * years);
                    calls[i] = (float) (spot * p1 - discounted * p2);
                    puts[i] = (float) (discounted * (1 - p2) - spot * (1 - p1));
                },
                Output.of(calls).within(1e-5),
                Output.of(puts).within(1e-5));
    }

    /** The cumulative normal distribution, by formula 26.2.17 of Abramowitz and Stegun. */
    private static double normal(double d) {
        double k = 1 / (1 + 0.2316419 * Math.abs(d));
        double series =
                k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
        double tail = 0.3989422804014327 * Math.exp(-0.5 * d * d) * series;
        return d > 0 ? 1 - tail : tail;
    }
}
