package dev.sassafras.benchmarks.products;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Multiplies two matrices through a class that checks its arguments. */
final class ClassProduct implements Benchmark {
    private record Matrix(int rows, int columns, float[] elements) {
        float get(int row, int column) {
            return elements[index(row, column)];
        }

        void set(int row, int column, float value) {
            elements[index(row, column)] = value;
        }

        private int index(int row, int column) {
            if (row < 0 || row >= rows || column < 0 || column >= columns) {
                throw new IndexOutOfBoundsException("(" + row + ", " + column + ")");
            }
            return row * columns + column;
        }
    }

    @Override
    public Problem create(boolean small) {
        int n = small ? 75 : 4096;
        Matrix a = new Matrix(n, n, Noise.floats(n * n, 1));
        Matrix b = new Matrix(n, n, Noise.floats(n * n, 2));
        Matrix c = new Matrix(n, n, new float[n * n]);
        return Problem.plane(
                        n,
                        n,
                        (column, row) -> {
                            float sum = 0;
                            for (int k = 0; k < a.columns(); k++) {
                                sum += a.get(row, k) * b.get(k, column);
                            }
                            c.set(row, column, sum);
                        },
                        Output.of(c.elements()))
                .sampledEvery(43);
    }
}
