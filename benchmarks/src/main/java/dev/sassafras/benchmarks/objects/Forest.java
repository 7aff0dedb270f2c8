package dev.sassafras.benchmarks.objects;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Arrays;

/** Looks each sample up in 32 decision trees, by virtual calls, and adds up the answers. */
final class Forest implements Benchmark {
    private static final int TREES = 32;
    private static final int DEPTH = 10;
    private static final int NODES = 2 << DEPTH;
    private static final int FEATURES = 16;

    private interface Node {
        float predict(float[] samples, int start);
    }

    private record Leaf(float value) implements Node {
        @Override
        public float predict(float[] samples, int start) {
            return value;
        }
    }

    private record Split(int feature, float threshold, Node below, Node above) implements Node {
        @Override
        public float predict(float[] samples, int start) {
            return (samples[start + feature] < threshold ? below : above).predict(samples, start);
        }
    }

    /** Node k has the children 2k and 2k + 1, and draws two numbers. One in ten ends its branch early. */
    private static Node grow(float[] noise, int tree, int k) {
        float kind = noise[2 * (tree * NODES + k)];
        float value = noise[2 * (tree * NODES + k) + 1];
        if (2 * k >= NODES || (k > 7 && kind < 0.1f)) {
            return new Leaf(value);
        }
        return new Split((int) (kind * FEATURES), value, grow(noise, tree, 2 * k), grow(noise, tree, 2 * k + 1));
    }

    @Override
    public Problem create(boolean small) {
        int n = small ? 500 : 1 << 22;
        float[] noise = Noise.floats(2 * TREES * NODES, 1);
        Node[] trees = new Node[TREES];
        Arrays.setAll(trees, tree -> grow(noise, tree, 1));
        float[] samples = Noise.floats(n * FEATURES, 2);
        float[] predictions = new float[n];
        return Problem.line(
                n,
                i -> {
                    float sum = 0;
                    for (Node tree : trees) {
                        sum += tree.predict(samples, i * FEATURES);
                    }
                    predictions[i] = sum;
                },
                Output.of(predictions));
    }
}
