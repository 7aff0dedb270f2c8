package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.jni.Abi;
import java.util.BitSet;

/**
 * The baseline of a larger array of primitives: a digest of each <i>stretch</i> of a kilobyte, which is also a piece.
 *
 * <p>A digest does not say where in its stretch a change is. But if the host's elements within a range and the device's
 * outside it together have the baseline's digest, then the host has changed none within that range.
 */
final class DigestedBaseline extends Baseline {
    private static final int STRETCH_BYTES = Bytes.MOST_DIGESTED;
    private static final int SLICE_BYTES = 128 * STRETCH_BYTES;

    private final long[] digests;
    private final int stretchLength;

    DigestedBaseline(KeptObject object) {
        super(object);
        this.stretchLength = STRETCH_BYTES / object.type.bytes;
        this.digests = new long[stretchOf(object.length() - 1) + 1];
    }

    @Override
    int pieces() {
        return digests.length;
    }

    @Override
    long checkedBytes(BitSet fields) {
        return Long.MAX_VALUE;
    }

    @Override
    boolean record(int stretch) {
        digests[stretch] = hostDigest(stretch);
        return true;
    }

    /** It passes over a stretch of which the range has only a part. */
    @Override
    long findChange(int stretch, BitSet fields, long first, long end) {
        return isWithin(stretch, first, end) && hostDigest(stretch) != digests[stretch] ? firstOf(stretch) : NO_CHANGE;
    }

    /** Looks at the stretches that are only partly in doubt. */
    void checkEdgesOfDoubt(Copier copier, Faults faults) {
        for (int stretch : new int[] {stretchOf(doubtedFirst), stretchOf(doubtedEnd - 1)}) {
            if (!isWithin(stretch, doubtedFirst, doubtedEnd) && hostDigest(stretch) != digests[stretch]) {
                copier.readRange(deviceAddress(stretch), bytesOf(stretch), (offset, copy, bytes) -> {
                    if (!combine(stretch, copy, doubtedFirst, doubtedEnd, newBuffer())) {
                        faults.add(object, firstOf(stretch));
                    }
                });
            }
        }
    }

    @Override
    void merge(long copy, Faults faults) {
        int first = stretchOf(writtenFirst);
        merge(first, stretchOf(writtenEnd - 1) + 1, copy + Abi.ARRAY_DATA + offsetOf(first), faults);
    }

    /** As {@link #merge(long, Faults)}, for an array that is too large to be staged whole. */
    void mergeFromDevice(Copier copier, Faults faults) {
        int first = stretchOf(writtenFirst);
        int last = stretchOf(writtenEnd - 1);
        copier.readRange(
                deviceAddress(first),
                offsetOf(last - first) + bytesOf(last),
                (offset, copy, bytes) -> Slices.run((bytes - 1) / SLICE_BYTES + 1, slice -> {
                    int skipped = slice * SLICE_BYTES;
                    int start = first + (int) ((offset + skipped) / STRETCH_BYTES);
                    int count = (Math.min(SLICE_BYTES, bytes - skipped) - 1) / STRETCH_BYTES + 1;
                    merge(start, start + count, copy + skipped, faults);
                }));
    }

    @Override
    String step(long place) {
        return "[" + place + ".." + (endOf(stretchOf(place)) - 1) + "]";
    }

    /** A stretch in which the two sides' writes cannot be told apart stays as the host has it, and is a fault. */
    private void merge(int firstStretch, int endStretch, long firstCopy, Faults faults) {
        long[] agreed = newBuffer();
        for (int stretch = firstStretch; stretch < endStretch; stretch++) {
            long copy = firstCopy + offsetOf(stretch - firstStretch);
            int bytes = bytesOf(stretch);
            long digest = Bytes.digest(null, copy, bytes);
            if (digest == digests[stretch]) {
                continue;
            }
            if (combine(stretch, copy, writtenFirst, writtenEnd, agreed)) {
                Bytes.storeChanges(object.base(), hostOffset(stretch), copy, agreed, bytes, object.type.bytes);
                digests[stretch] = digest;
            } else if (hostDigest(stretch) == digest) {
                digests[stretch] = digest;
            } else {
                faults.addConflict(object, firstOf(stretch));
            }
        }
    }

    /** Fills the buffer with the host's elements in the range and the device's outside. Is that the baseline? */
    private boolean combine(int stretch, long copy, long first, long end, long[] buffer) {
        int width = object.type.bytes;
        int from = (int) Math.max(0, first - firstOf(stretch)) * width;
        int to = (int) (Math.min(end, endOf(stretch)) - firstOf(stretch)) * width;
        int bytes = bytesOf(stretch);
        if (to - from < bytes) {
            Raw.copyMemory(null, copy, buffer, Bytes.FIRST_WORD, bytes);
        }
        Raw.copyMemory(object.base(), hostOffset(stretch) + from, buffer, Bytes.FIRST_WORD + from, to - from);
        return Bytes.digest(buffer, Bytes.FIRST_WORD, bytes) == digests[stretch];
    }

    private long hostDigest(int stretch) {
        return Bytes.digest(object.base(), hostOffset(stretch), bytesOf(stretch));
    }

    private boolean isWithin(int stretch, long first, long end) {
        return first <= firstOf(stretch) && endOf(stretch) <= end;
    }

    private int stretchOf(long place) {
        return (int) (place / stretchLength);
    }

    private long firstOf(int stretch) {
        return (long) stretch * stretchLength;
    }

    private long endOf(int stretch) {
        return Math.min(object.length(), (stretch + 1L) * stretchLength);
    }

    private int bytesOf(int stretch) {
        return (int) (endOf(stretch) - firstOf(stretch)) * object.type.bytes;
    }

    private long hostOffset(int stretch) {
        return object.hostOffset(0) + offsetOf(stretch);
    }

    private long deviceAddress(int stretch) {
        return object.address + Abi.ARRAY_DATA + offsetOf(stretch);
    }

    private static long offsetOf(int stretch) {
        return (long) stretch * STRETCH_BYTES;
    }

    private static long[] newBuffer() {
        return new long[STRETCH_BYTES / Long.BYTES];
    }
}
