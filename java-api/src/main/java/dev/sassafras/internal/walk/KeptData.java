package dev.sassafras.internal.walk;

import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.types.TypeIds;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.function.LongUnaryOperator;

/** A device's kept objects, with what its latest launches have found out about them. Thread-safe. */
public final class KeptData {
    private static final int MAX_REACHES = 32;

    public final KeptHeap heap;

    /** The latest first. */
    private final ArrayDeque<Reach> reaches = new ArrayDeque<>();

    /** @param onDrop called when objects have ceased to be kept */
    public KeptData(
            NativeDevice device,
            LongUnaryOperator allocator,
            TypeIds ids,
            Runnable onDrop,
            Runnable awaitQueuedKernels) {
        this.heap = new KeptHeap(
                device,
                allocator,
                ids::assign,
                () -> {
                    forgetObsolete();
                    onDrop.run();
                },
                awaitQueuedKernels);
    }

    /** The heap's structure must be locked. */
    synchronized Reach reachFrom(HostGraph graph) {
        for (Iterator<Reach> known = reaches.iterator(); known.hasNext(); ) {
            Reach reach = known.next();
            if (reach.serves(graph)) {
                known.remove();
                reaches.addFirst(reach);
                return reach;
            }
        }
        forgetObsolete();
        reaches.addFirst(new Reach(graph, heap));
        if (reaches.size() > MAX_REACHES) {
            reaches.removeLast();
        }
        return reaches.getFirst();
    }

    private synchronized void forgetObsolete() {
        reaches.removeIf(Reach::isObsolete);
    }
}
