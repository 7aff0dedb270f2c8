package dev.sassafras.internal.commit;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.stage.Placement;
import dev.sassafras.internal.stage.StagedGraph;

/** What an attempt at a launch left on the device: its launch block and, on demand, the objects that it may write. */
public final class Outcome {
    /** Up to this size, fetching the objects with the launch block costs less than a second transfer would. */
    private static final long EAGER_BYTES = 256 << 10;

    public final StagedGraph staged;

    private final long firstBytes;
    /** 0 until the block is needed. One that is never fetched reads as zeros, which is success. */
    private long first;

    private long fetchedBytes;

    public Outcome(StagedGraph staged) {
        Placement placement = staged.placement;
        this.staged = staged;
        this.firstBytes = staged.isInPlace || placement.writtenBytes <= EAGER_BYTES
                ? placement.writtenBytes
                : placement.launchBlockBytes;
        this.first = staged.isInPlace ? staged.device : 0;
    }

    /** Call this when an attempt has ended. */
    public void fetchLaunchBlock() {
        queueLaunchBlock();
        staged.memory.stream().finish();
    }

    /** Or call this when an attempt is queued, and wait for the stream. */
    public void queueLaunchBlock() {
        if (!staged.isInPlace) {
            staged.memory.stream().download(first(), staged.device, firstBytes);
        }
        fetchedBytes += firstBytes;
    }

    /** Whether the kernel has neither failed nor asked to be run again. */
    public boolean hasSucceeded() {
        return getInt(Abi.LAUNCH_RERUN) == 0 && getInt(Abi.LAUNCH_FAILURE_KIND) == 0;
    }

    /** Reads from the launch block. */
    public int getInt(int offset) {
        return first == 0 ? 0 : Raw.getInt(null, first + offset);
    }

    /** Reads from the launch block. */
    public long getLong(int offset) {
        return first == 0 ? 0 : Raw.getLong(null, first + offset);
    }

    /** Abandons the attempt between two kernels, as a thread would with these RERUN_ bits. */
    public void requestRerun(int reasons) {
        Raw.putInt(null, first() + Abi.LAUNCH_RERUN, reasons);
    }

    /** Returns the address of a copy of the whole written region. */
    long fetchWritten() {
        long bytes = staged.placement.writtenBytes;
        return bytes == firstBytes ? first : fetch(staged.memory.allocateStaging(bytes), bytes);
    }

    long fetchedBytes() {
        return fetchedBytes;
    }

    private long first() {
        first = first != 0 ? first : staged.memory.allocateStaging(firstBytes);
        return first;
    }

    private long fetch(long target, long bytes) {
        staged.memory.stream().download(target, staged.device, bytes);
        staged.memory.stream().finish();
        fetchedBytes += bytes;
        return target;
    }
}
