package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Raw;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The baseline of an instance, of an array of references or of a small array of primitives: a copy. That of the
 * references is the mirror, until a kernel changes one.
 */
final class CopiedBaseline extends Baseline {
    /** What a reference counts as: its usual size on the host. */
    private static final int REFERENCE_BYTES = 4;
    /** Only an array of references has several pieces. */
    private static final int PIECE_LENGTH = 64;

    private static final long[] NO_NUMBERS = {};

    /** An array's bytes, or a word for each primitive field. */
    private final long[] numbers;
    /** Null while the mirror has them. */
    private Object[] targets;

    CopiedBaseline(KeptObject object) {
        super(object);
        KeptType type = object.type;
        int words = type.isPrimitiveArray
                ? (int) (object.elementBytes() + Long.BYTES - 1) / Long.BYTES
                : type.fields.length - type.references;
        this.numbers = words == 0 ? NO_NUMBERS : new long[words];
    }

    @Override
    int pieces() {
        return object.type.isReferenceArray ? (int) (object.length() - 1) / PIECE_LENGTH + 1 : 1;
    }

    @Override
    long checkedBytes(BitSet fields) {
        return object.type.isArray
                ? object.length() * bytesAt(0)
                : fields.stream().map(this::bytesAt).sum();
    }

    @Override
    boolean record(int piece) {
        KeptType type = object.type;
        if (type.isPrimitiveArray) {
            boolean isChanged = findChange(piece, null, 0, object.length()) != NO_CHANGE;
            Raw.copyMemory(object.base(), object.hostOffset(0), numbers, Bytes.FIRST_WORD, object.elementBytes());
            return isChanged;
        }
        long changes = 0;
        for (int i = 0; i < numbers.length; i++) {
            long bits = hostBits(type.references + i);
            changes |= bits ^ numbers[i];
            numbers[i] = bits;
        }
        return changes != 0;
    }

    @Override
    long findChange(int piece, BitSet fields, long first, long end) {
        KeptType type = object.type;
        if (type.isPrimitiveArray) {
            int at = Bytes.mismatch(
                    object.base(),
                    object.hostOffset(first),
                    numbers,
                    copyOffset((int) first),
                    (int) (end - first) * type.bytes);
            return at < 0 ? NO_CHANGE : first + at / type.bytes;
        } else if (type.isReferenceArray) {
            long stop = Math.min(end, (piece + 1L) * PIECE_LENGTH);
            for (int place = (int) Math.max(first, piece * PIECE_LENGTH); place < stop; place++) {
                if (hasHostChanged(place)) {
                    return place;
                }
            }
            return NO_CHANGE;
        }
        int place = fields.nextSetBit(0);
        while (place >= 0 && !hasHostChanged(place)) {
            place = fields.nextSetBit(place + 1);
        }
        return place < 0 ? NO_CHANGE : place;
    }

    @Override
    void merge(long copy, Faults faults) {
        KeptType type = object.type;
        for (int edge = 0; targets != null && edge < targets.length; edge++) {
            if (object.deviceEdge(edge) != targets[edge] && mayStore(edge, faults)) {
                object.storeEdgeOnHost(edge);
            }
        }
        int end = type.isPrimitiveArray ? (int) writtenEnd : type.fields.length;
        for (int place = type.isPrimitiveArray ? (int) writtenFirst : type.references; place < end; place++) {
            int width = type.width(place);
            long bits = Raw.getBits(null, copy + type.deviceOffset(place), width);
            if (bits != Raw.getBits(numbers, copyOffset(place), width)) {
                if (mayStore(place, faults)) {
                    Raw.putBits(object.base(), object.hostOffset(place), width, bits);
                }
                Raw.putBits(numbers, copyOffset(place), width, bits);
            }
        }
    }

    /** Call this before the mirror takes a kernel's change to a reference. */
    void copyReferences() {
        if (targets == null) {
            Object[] copy = new Object[object.edges.length];
            Arrays.setAll(copy, object::deviceEdge);
            targets = copy;
        }
    }

    /** Takes the host's references, which need not be the mirror's. The object must count as written. */
    void recordReferences() {
        targets = new Object[object.edges.length];
        Arrays.setAll(targets, object::hostEdge);
    }

    @Override
    void endWritten() {
        super.endWritten();
        targets = null;
    }

    /** The host's write is the later one. But a collection that it changed without the kernels' work is now broken. */
    private boolean mayStore(int place, Faults faults) {
        boolean isOverwritten = hasHostChanged(place);
        if (isOverwritten && object.type.isBookkeeping(place)) {
            faults.add(object, place);
        }
        return !isOverwritten;
    }

    private boolean hasHostChanged(int place) {
        return place < object.edges.length
                ? object.hostEdge(place) != (targets == null ? object.deviceEdge(place) : targets[place])
                : hostBits(place) != Raw.getBits(numbers, copyOffset(place), object.type.width(place));
    }

    private int bytesAt(int place) {
        return place < object.edges.length ? REFERENCE_BYTES : object.type.width(place);
    }

    private long hostBits(int place) {
        return Raw.getBits(object.base(), object.hostOffset(place), object.type.width(place));
    }

    private long copyOffset(int place) {
        KeptType type = object.type;
        return Bytes.FIRST_WORD
                + (type.isArray ? (long) place * type.bytes : (long) (place - type.references) * Long.BYTES);
    }
}
