package dev.sassafras.benchmarks.fast;

import dev.sassafras.GpuKernel;
import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Prices European options in single precision. */
final class FloatBlackScholes implements Benchmark {
    private static final float RATE = 0.02f;
    private static final float VOLATILITY = 0.3f;

    @Override
    @GpuKernel(fastMath = true)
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
                    float spot = 5 + 25 * spots[i];
                    float strike = 1 + 99 * strikes[i];
                    float years = 0.25f + 9.75f * terms[i];
                    float spread = VOLATILITY * (float) Math.sqrt(years);
                    float d1 =
                            ((float) Math.log(spot / strike) + (RATE + VOLATILITY * VOLATILITY / 2) * years) / spread;
                    float p1 = normal(d1);
                    float p2 = normal(d1 - spread);
                    float discounted = strike * (float) Math.exp(-RATE * years);
                    calls[i] = spot * p1 - discounted * p2;
                    puts[i] = discounted * (1 - p2) - spot * (1 - p1);
                },
                Output.of(calls).within(2e-4),
                Output.of(puts).within(2e-4));
    }

    private static float normal(float d) {
        float k = 1 / (1 + 0.2316419f * Math.abs(d));
        float series = k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302744f))));
        float tail = 0.3989423f * (float) Math.exp(-0.5f * d * d) * series;
        return d > 0 ? 1 - tail : tail;
    }
}
