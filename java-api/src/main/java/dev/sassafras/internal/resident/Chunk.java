package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.Arrays;
import java.util.List;

/**
 * A block of device memory with objects that were kept at one time, and have one home. It is freed when the last of them goes, or moves.
 */
final class Chunk {
    final long start;
    /** The part of it that no object has. A large array has a chunk of its own, which counts as full. */
    long wastedBytes;

    long liveBytes;

    private final long[] addresses;
    private final KeptObject[] objects;
    private final KeptGraph home;
    private int alive;
    private int lastRemoved = -1;
    /** Whether its home lists it as doubted. */
    private volatile boolean isDoubted;

    /** The objects' addresses are ascending offsets until now. */
    Chunk(long start, long bytes, List<KeptObject> members) {
        this.start = start;
        this.objects = members.toArray(KeptObject.NO_EDGES);
        this.addresses = new long[objects.length];
        this.home = objects[0].home;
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

    KeptObject around(long address) {
        int found = Arrays.binarySearch(addresses, address);
        KeptObject below = found == -1 ? null : objects[found >= 0 ? found : -found - 2];
        return below != null && address < below.address + below.bytes() ? below : null;
    }

    /** With null for each that has gone. */
    List<KeptObject> members() {
        return Arrays.asList(objects);
    }

    /** Its part in whether {@link Compaction} pays. */
    long excessBytes() {
        return wastedBytes - liveBytes * 3 / 2;
    }

    void noteDoubt() {
        if (!isDoubted) {
            home.doubted.add(this);
            isDoubted = true;
        }
    }

    void endDoubt() {
        if (isDoubted) {
            isDoubted = false;
            home.doubted.remove(this);
        }
    }

    /** Returns whether that was the last object. They tend to go in the order in which they came. */
    boolean remove(KeptObject object) {
        boolean isNext = ++lastRemoved < objects.length && objects[lastRemoved] == object;
        lastRemoved = isNext ? lastRemoved : Arrays.binarySearch(addresses, object.address);
        objects[lastRemoved] = null;
        if (!object.isLarge()) {
            liveBytes -= object.bytes();
            wastedBytes += object.bytes();
        }
        return --alive == 0;
    }
}
