package dev.sassafras.internal.resident;

import dev.sassafras.Loan;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import java.nio.ReadOnlyBufferException;
import java.util.function.Consumer;

/** Notes another library's use of kept arrays as a launch's would be. The graph's homes must be claimed. */
final class KeptLoan implements Loan {
    private final KeptGraph graph;
    private final KeptHeap heap;
    private final DeviceStream stream;
    private volatile boolean isOver;

    KeptLoan(KeptGraph graph, KeptHeap heap, DeviceStream stream) {
        this.graph = graph;
        this.heap = heap;
        this.stream = stream;
    }

    void run(Consumer<? super Loan> work) {
        try {
            stream.runAsCurrent(() -> work.accept(this));
        } finally {
            isOver = true;
            stream.finish();
        }
    }

    @Override
    public long read(Object array) {
        return admit(array, false);
    }

    @Override
    public long write(Object array) {
        return admit(array, true);
    }

    @Override
    public long stream() {
        requireUnderWay();
        return stream.lend();
    }

    private synchronized long admit(Object array, boolean isWritten) {
        requireUnderWay();
        heap.structure.readLock().lock();
        try {
            KeptObject object = heap.find(array);
            if (object == null || !graph.holds(object)) {
                throw Residence.notKept(array);
            } else if (object instanceof KeptView kept && kept.memory() != null) {
                if (isWritten && kept.view.isReadOnly()) {
                    throw new ReadOnlyBufferException();
                }
                return note(kept.memory(), kept.offset(), kept.memoryBytes(), isWritten);
            } else if (!object.type.isPrimitiveArray) {
                throw new IllegalArgumentException(
                        "Only an array of primitives, a buffer or a segment can be lent, and not a "
                                + array.getClass().getTypeName());
            }
            return note(object, 0, object.elementBytes(), isWritten);
        } finally {
            heap.structure.readLock().unlock();
        }
    }

    /** Returns the address of those bytes of its elements. */
    private long note(KeptObject array, long offset, long bytes, boolean isWritten) {
        Baseline baseline = array.baseline;
        long first = offset / array.type.bytes;
        long end = (offset + bytes + array.type.bytes - 1) / array.type.bytes;
        if (baseline instanceof CopiedBaseline) {
            long place = baseline.findChange(0, null, first, end);
            if (place != Baseline.NO_CHANGE) {
                Faults faults = new Faults();
                faults.add(array, place);
                throw faults.report(graph.roots, heap);
            }
        } else if (!array.isFrozen) {
            baseline.doubt(null, first, end);
        }
        if (isWritten && !array.isFrozen) {
            baseline.noteWritten(first, end);
        }
        return array.address() + Abi.ARRAY_DATA + offset;
    }

    private void requireUnderWay() {
        if (isOver) {
            throw new IllegalStateException("The loan ended when Resident.lend returned");
        }
    }
}
