package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import java.util.BitSet;

/** The baseline of an instance. */
final class FieldBaseline extends Baseline {
    private static final long[] NO_NUMBERS = {};

    /** The bits of the primitive fields. */
    private final long[] numbers;

    FieldBaseline(KeptObject object) {
        super(object);
        int count = object.type.fields.length - object.type.references;
        this.numbers = count == 0 ? NO_NUMBERS : new long[count];
    }

    @Override
    long checkedBytes(BitSet fields) {
        long bytes = 0;
        for (int i = fields.nextSetBit(0); i >= 0; i = fields.nextSetBit(i + 1)) {
            bytes += i < object.type.references ? ReferenceBaseline.BYTES_EACH : object.type.fields[i].width();
        }
        return bytes;
    }

    @Override
    void record(int piece) {
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = hostBits(object.type.fields[object.type.references + i]);
        }
    }

    @Override
    int findChange(int piece, BitSet fields, int first, int end) {
        KeptType type = object.type;
        for (int i = fields.nextSetBit(0); i >= 0; i = fields.nextSetBit(i + 1)) {
            if (i < type.references
                    ? object.hasHostRewired(i)
                    : hostBits(type.fields[i]) != numbers[i - type.references]) {
                return i;
            }
        }
        return NO_CHANGE;
    }

    @Override
    void merge(long copy, Faults faults) {
        for (int edge = 0; edge < object.type.references; edge++) {
            if (object.hasKernelRewired(edge) && object.hasHostRewired(edge)) {
                noteOverwritten(edge, faults);
            }
        }
        object.mergeReferences();
        for (int i = 0; i < numbers.length; i++) {
            Member field = object.type.fields[object.type.references + i];
            long bits = Raw.getBits(null, copy + field.deviceOffset(), field.width());
            if (bits != numbers[i] && hostBits(field) == numbers[i]) {
                Raw.putBits(object.host, field.hostOffset(), field.width(), bits);
            } else if (bits != numbers[i]) {
                noteOverwritten(object.type.references + i, faults);
            }
            numbers[i] = bits;
        }
    }

    /** The host's write is the later one. But a collection that it changed without the kernels' work is now broken. */
    private void noteOverwritten(int field, Faults faults) {
        if (object.type.isBookkeeping(field)) {
            faults.add(object, field);
        }
    }

    private long hostBits(Member field) {
        return Raw.getBits(object.host, field.hostOffset(), field.width());
    }
}
