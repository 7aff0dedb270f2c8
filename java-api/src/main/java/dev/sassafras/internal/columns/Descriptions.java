package dev.sassafras.internal.columns;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import java.util.Arrays;

/** The {@code COLUMN_} words of some columns. */
final class Descriptions {
    private static final int WORDS = Abi.COLUMN_BYTES / Long.BYTES;
    private static final long ELEMENTS = Raw.arrayBaseOffset(long[].class);

    private long[] words = new long[8 * WORDS];
    private int count;

    /** The same field of objects that lie evenly spaced on the device. */
    record Fields(long first, long stride, int length) {}

    void add(Fields fields, int kind, long values) {
        add(fields, kind, values, 0);
    }

    void addSeries(Fields fields, long first, long step) {
        add(fields, Abi.KIND_SERIES, first, step);
    }

    void addAll(Descriptions others) {
        reserve(others.count);
        System.arraycopy(others.words, 0, words, count * WORDS, others.count * WORDS);
        count += others.count;
    }

    int count() {
        return count;
    }

    /** Returns the address of a copy. */
    long stage(Slabs staging) {
        long copy = staging.take((long) count * Abi.COLUMN_BYTES);
        Raw.copyMemory(words, ELEMENTS, null, copy, (long) count * Abi.COLUMN_BYTES);
        return copy;
    }

    void add(Fields fields, int kind, long values, long step) {
        reserve(1);
        int at = count++ * WORDS;
        words[at + Abi.COLUMN_FIELD / Long.BYTES] = fields.first;
        words[at + Abi.COLUMN_STRIDE / Long.BYTES] = fields.stride;
        words[at + Abi.COLUMN_LENGTH / Long.BYTES] = fields.length;
        words[at + Abi.COLUMN_KIND / Long.BYTES] = kind;
        words[at + Abi.COLUMN_VALUES / Long.BYTES] = values;
        words[at + Abi.COLUMN_STEP / Long.BYTES] = step;
    }

    private void reserve(int more) {
        if ((count + more) * WORDS > words.length) {
            words = Arrays.copyOf(words, 2 * (count + more) * WORDS);
        }
    }
}
