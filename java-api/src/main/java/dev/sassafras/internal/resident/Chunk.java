package dev.sassafras.internal.resident;

import java.util.Arrays;
import java.util.List;

/** A block of device memory with objects that were kept at one time. It is freed when the last of them goes. */
final class Chunk {
    final long start;
    /** Whether objects of several graphs lie here, so that one graph must not write between its own. */
    boolean isMixed;

    private final long[] addresses;
    private final KeptObject[] objects;
    private int alive;
    private KeptGraph firstHolder;

    /** The objects' addresses are ascending offsets until now. */
    Chunk(long start, List<KeptObject> members) {
        this.start = start;
        this.objects = members.toArray(KeptObject.NO_EDGES);
        this.addresses = new long[objects.length];
        this.alive = objects.length;
        for (int i = 0; i < objects.length; i++) {
            objects[i].chunk = this;
            objects[i].address += start;
            addresses[i] = objects[i].address;
        }
    }

    /** Returns null if no object starts there. */
    KeptObject at(long address) {
        int place = Arrays.binarySearch(addresses, address);
        return place < 0 ? null : objects[place];
    }

    void noteHolder(KeptGraph holder) {
        if (firstHolder == null) {
            firstHolder = holder;
        }
        isMixed |= holder != firstHolder;
    }

    /** Returns whether that was the last object. */
    boolean remove(KeptObject object) {
        objects[Arrays.binarySearch(addresses, object.address)] = null;
        return --alive == 0;
    }
}
