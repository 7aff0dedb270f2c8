package dev.sassafras.benchmarks.shapes;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** The edit distance of two words of 16 to 47 letters, by two rows that are swapped. */
final class EditDistance implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 20;
        byte[] text = Noise.bytes(n + 128, 1);
        int[] distances = new int[n];
        return Problem.line(
                n,
                i -> distances[i] = distance(text, i, 16 + (text[i] & 31), i + 64, 16 + (text[i + 1] & 31)),
                Output.of(distances));
    }

    private static int distance(byte[] text, int left, int rows, int right, int columns) {
        int[] previous = new int[columns + 1];
        int[] current = new int[columns + 1];
        for (int column = 0; column <= columns; column++) {
            previous[column] = column;
        }
        for (int row = 1; row <= rows; row++) {
            current[0] = row;
            for (int column = 1; column <= columns; column++) {
                int change = (text[left + row - 1] & 3) == (text[right + column - 1] & 3) ? 0 : 1;
                current[column] =
                        Math.min(previous[column - 1] + change, Math.min(previous[column], current[column - 1]) + 1);
            }
            int[] spare = previous;
            previous = current;
            current = spare;
        }
        return previous[columns];
    }
}
