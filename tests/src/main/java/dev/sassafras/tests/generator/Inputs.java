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
        for (int k = 0, length = Array.getLength(array); k < length; k++) {
            long value = next();
            if (array instanceof byte[] bytes) {
                bytes[k] = (byte) value;
            } else if (array instanceof short[] shorts) {
                shorts[k] = (short) value;
            } else if (array instanceof char[] chars) {
                chars[k] = (char) value;
            } else if (array instanceof int[] ints) {
                ints[k] = (int) value;
            } else if (array instanceof long[] longs) {
                longs[k] = value;
            } else if (array instanceof float[] floats) {
                floats[k] = value / 3f;
            } else {
                ((double[]) array)[k] = value / 3d;
            }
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
