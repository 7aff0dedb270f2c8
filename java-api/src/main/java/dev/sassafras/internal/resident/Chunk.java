package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A block of device memory with objects that were kept at one time. It is freed when the last of them goes, or moves.
 */
final class Chunk {
    final long start;
    /** The part of it that no object has. A large array has a chunk of its own, which counts as full. */
    long wastedBytes;

    long liveBytes;
    /** Whether objects of several graphs lie here, so that one graph must not write between its own. */
    boolean isMixed;

    private final long[] addresses;
    private final KeptObject[] objects;
    private int alive;
    private KeptGraph firstHolder;

    /** The objects' addresses are ascending offsets until now. */
    Chunk(long start, long bytes, List<KeptObject> members) {
        this.start = start;
        this.objects = members.toArray(KeptObject.NO_EDGES);
        this.addresses = new long[objects.length];
        this.alive = objects.length;
        for (int i = 0; i < objects.length; i++) {
            objects[i].chunk = this;
            objects[i].address += start;
            addresses[i] = objects[i].address;
            liveBytes += objects[i].isLarge() ? 0 : objects[i].bytes();
        }
        this.wastedBytes = liveBytes == 0 ? 0 : Layout.align(bytes, NativeDevice.ALIGNMENT) - liveBytes;
    }

    /** Returns null if no object starts there. */
    KeptObject at(long address) {
        int place = Arrays.binarySearch(addresses, address);
        return place < 0 ? null : objects[place];
    }

    Stream<KeptObject> members() {
        return Arrays.stream(objects).filter(Objects::nonNull);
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
        if (!object.isLarge()) {
            liveBytes -= object.bytes();
            wastedBytes += object.bytes();
        }
        return --alive == 0;
    }
}
