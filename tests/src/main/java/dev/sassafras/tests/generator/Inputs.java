package dev.sassafras.tests.generator;

import java.lang.reflect.Array;
import java.util.SplittableRandom;

/** The data of a generated program: mostly small numbers, with the edges of their types among them. */
public final class Inputs {
    private static final long[] EDGES = {
        0, -1, 255, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE
    };

    private final SplittableRandom random;

    public Inputs(long seed) {
        random = new SplittableRandom(seed);
    }

    public long next() {
        return switch (random.nextInt(8)) {
            case 0 -> EDGES[random.nextInt(EDGES.length)];
            case 1 -> random.nextLong();
            default -> random.nextInt(-4, 20);
        };
    }

    /** Fills an array of any type of number. */
    public <T> T fill(T array) {
        for (int k = 0; k < Array.getLength(array); k++) {
            long value = next();
            Array.set(
                    array,
                    k,
                    switch (array.getClass().getComponentType().getName()) {
                        case "byte" -> (Object) (byte) value;
                        case "short" -> (Object) (short) value;
                        case "char" -> (Object) (char) value;
                        case "int" -> (Object) (int) value;
                        case "long" -> (Object) value;
                        case "float" -> (Object) (value / 3f);
                        default -> (Object) (value / 3d);
                    });
        }
        return array;
    }

    /** A row for each thread. When flawed, a few are short or null. */
    public int[][] rows(int count, boolean flawed) {
        int[][] rows = new int[count][];
        for (int i = 0; i < count; i++) {
            rows[i] = fill(new int[Plan.SHARE + random.nextInt(5)]);
        }
        if (flawed) {
            rows[random.nextInt(count)] = random.nextBoolean() ? null : fill(new int[Plan.SHARE - 3]);
        }
        return rows;
    }

    /** Rows of which about half are the given ones, each for the same thread. */
    public int[][] partlyShared(int[][] rows) {
        int[][] others = rows(rows.length, false);
        for (int i = 0; i < rows.length; i++) {
            if (random.nextBoolean()) {
                others[i] = rows[i];
            }
        }
        return others;
    }
}
