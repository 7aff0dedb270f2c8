package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import java.util.BitSet;

/** The baseline of a small array of primitives: a copy. */
final class CopiedBaseline extends Baseline {
    private final long[] words;

    CopiedBaseline(KeptObject object) {
        super(object);
        this.words = new long[(int) (object.elementBytes() + Long.BYTES - 1) / Long.BYTES];
    }

    @Override
    long checkedBytes(BitSet fields) {
        return object.elementBytes();
    }

    @Override
    void record(int piece) {
        Raw.copyMemory(object.host, object.type.hostElements, words, Bytes.FIRST_WORD, object.elementBytes());
    }

    @Override
    int findChange(int piece, BitSet fields, int first, int end) {
        int width = object.type.bytes;
        int bytes = (end - first) * width;
        long skipped = (long) first * width;
        int at = Bytes.mismatch(
                object.host, object.type.hostElements + skipped, words, Bytes.FIRST_WORD + skipped, bytes);
        return at < 0 ? NO_CHANGE : first + at / width;
    }

    @Override
    void merge(long copy, Faults faults) {
        int width = object.type.bytes;
        for (long at = (long) writtenFirst * width; at < (long) writtenEnd * width; at += width) {
            long agreed = Raw.getBits(words, Bytes.FIRST_WORD + at, width);
            long bits = Raw.getBits(null, copy + Abi.ARRAY_DATA + at, width);
            if (bits != agreed) {
                if (Raw.getBits(object.host, object.type.hostElements + at, width) == agreed) {
                    Raw.putBits(object.host, object.type.hostElements + at, width, bits);
                }
                Raw.putBits(words, Bytes.FIRST_WORD + at, width, bits);
            }
        }
    }
}
