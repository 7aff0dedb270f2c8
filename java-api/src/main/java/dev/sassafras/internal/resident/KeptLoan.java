package dev.sassafras.internal.resident;

import dev.sassafras.Loan;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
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
            } else if (!object.type.isPrimitiveArray) {
                throw new IllegalArgumentException("Only an array of primitives can be lent, and not a "
                        + array.getClass().getTypeName());
            } else if (!object.isFrozen) {
                note(object, isWritten);
            }
            return object.address() + Abi.ARRAY_DATA;
        } finally {
            heap.structure.readLock().unlock();
        }
    }

    private void note(KeptObject array, boolean isWritten) {
        Baseline baseline = array.baseline;
        if (baseline instanceof CopiedBaseline) {
            long place = baseline.findChange(0, null, 0, array.length());
            if (place != Baseline.NO_CHANGE) {
                Faults faults = new Faults();
                faults.add(array, place);
                throw faults.report(graph.roots, heap);
            }
        } else {
            baseline.doubt(null, 0, array.length());
        }
        baseline.noteWritten(0, isWritten ? array.length() : 0);
    }

    private void requireUnderWay() {
        if (isOver) {
            throw new IllegalStateException("The loan ended when Resident.lend returned");
        }
    }
}
