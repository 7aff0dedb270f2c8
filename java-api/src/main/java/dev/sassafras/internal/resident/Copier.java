package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;

/** Shows the device's copies of kept objects to the host, a batch at a time. Each method waits for its transfers. */
public final class Copier implements AutoCloseable {
    private static final long BATCH_BYTES = 8 << 20;
    /** Less is not worth waking other threads for. */
    private static final long LEAST_SHARED_BYTES = 256 << 10;

    final DeviceStream stream;
    long bytesUploaded;
    long bytesDownloaded;

    private final NativeDevice device;
    private long staging;
    private long stagingBytes;

    /** What is done with the objects, which says when they must be fetched first and whether they are sent. */
    enum Mode {
        READ,
        /** Parts of them are changed. */
        PATCH,
        OVERWRITE,
        /** They are new, and so is all that lies between them. */
        CREATE
    }

    /** Takes a copy of a part of a range of device memory. */
    interface PartVisitor {
        void accept(long offset, long copy, int bytes);
    }

    Copier(NativeDevice device) {
        this.device = device;
        this.stream = device.openStream();
    }

    public long bytesUploaded() {
        return bytesUploaded;
    }

    public long bytesDownloaded() {
        return bytesDownloaded;
    }

    /** Frees the monitors that threads held when their launch was abandoned. */
    public void unlock(List<KeptObject> objects) {
        visit(Spans.headers(objects), Mode.READ, (object, copy) -> {
            if (Raw.getLong(null, copy + Abi.HEADER_LOCK_OWNER) != 0) {
                stream.zero(object.address + Abi.HEADER_LOCK_OWNER, Long.BYTES);
            }
        });
    }

    /** Takes now all the staging memory that a later visit to these, or to any smaller objects, can need. */
    void reserveFor(List<KeptObject> objects) {
        reserve(objects.stream()
                .filter(object -> !object.bypassesStaging())
                .mapToLong(KeptObject::bytes)
                .reduce(BATCH_BYTES, Math::max));
    }

    public long read(KeptObject object, Member field) {
        reserve(Long.BYTES);
        stream.download(staging, object.address + field.deviceOffset(), field.width());
        stream.finish();
        bytesDownloaded += field.width();
        return Raw.getBits(null, staging, field.width());
    }

    /** The visitor gets each object with the address of its copy. */
    void visit(Spans spans, Mode mode, ObjLongConsumer<KeptObject> visitor) {
        visit(spans, mode, false, visitor);
    }

    /** As {@link #visit}, with a visitor that several threads may call at once. */
    void visitInParallel(Spans spans, Mode mode, ObjLongConsumer<KeptObject> visitor) {
        visit(spans, mode, spans.totalBytes >= LEAST_SHARED_BYTES, visitor);
    }

    /** Shows a range in parts of whole kilobytes but for the last. The next arrives while one is looked at. */
    void readRange(long address, long bytes, PartVisitor visitor) {
        reserve(bytes <= BATCH_BYTES ? bytes : 2 * BATCH_BYTES);
        stream.download(staging, address, Math.min(bytes, BATCH_BYTES));
        for (long offset = 0; offset < bytes; offset += BATCH_BYTES) {
            stream.finish();
            long next = offset + BATCH_BYTES;
            if (next < bytes) {
                stream.download(
                        staging + next % (2 * BATCH_BYTES), address + next, Math.min(bytes - next, BATCH_BYTES));
            }
            visitor.accept(offset, staging + offset % (2 * BATCH_BYTES), (int) Math.min(bytes - offset, BATCH_BYTES));
        }
        bytesDownloaded += bytes;
    }

    @Override
    public void close() {
        stream.close();
        device.freeStaging(staging);
    }

    private void visit(Spans spans, Mode mode, boolean isParallel, ObjLongConsumer<KeptObject> visitor) {
        List<Spans.Span> all = spans.spans;
        for (int first = 0, next = 0; first < all.size(); first = next) {
            long bytes = all.get(next++).bytes();
            while (next < all.size() && bytes + all.get(next).bytes() <= BATCH_BYTES) {
                bytes += all.get(next++).bytes();
            }
            reserve(bytes);
            List<Spans.Span> batch = all.subList(first, next);
            long[] copies = fetch(batch, mode);
            IntConsumer visitSpan = number -> {
                Spans.Span span = batch.get(number);
                for (KeptObject object : spans.objects.subList(span.first(), span.end())) {
                    visitor.accept(object, copies[number] + object.address - span.address());
                }
            };
            if (isParallel) {
                Slices.run(batch.size(), visitSpan);
            } else {
                IntStream.range(0, batch.size()).forEach(visitSpan);
            }
            for (int number = 0; mode != Mode.READ && number < copies.length; number++) {
                stream.upload(
                        batch.get(number).address(),
                        copies[number],
                        batch.get(number).bytes());
                bytesUploaded += batch.get(number).bytes();
            }
            stream.finish();
        }
    }

    /** Returns where each span's copy lies. */
    private long[] fetch(List<Spans.Span> batch, Mode mode) {
        long[] copies = new long[batch.size()];
        long copy = staging;
        for (int number = 0; number < copies.length; number++) {
            Spans.Span span = batch.get(number);
            if (mode == Mode.READ || mode == Mode.PATCH || mode == Mode.OVERWRITE && span.hasGaps()) {
                stream.download(copy, span.address(), span.bytes());
                bytesDownloaded += span.bytes();
            }
            copies[number] = copy;
            copy += span.bytes();
        }
        stream.finish();
        return copies;
    }

    private void reserve(long bytes) {
        if (bytes > stagingBytes) {
            device.freeStaging(staging);
            stagingBytes = 0;
            // Pinning is slow, and the pool finds a block again only if few sizes are asked for.
            long rounded = bytes > BATCH_BYTES ? bytes : Long.highestOneBit(bytes * 2 - 1);
            staging = device.allocateStaging(rounded);
            if (staging == 0) {
                throw new OutOfMemoryError(
                        "The host cannot spare " + bytes + " bytes for copies to and from the device");
            }
            stagingBytes = rounded;
        }
    }
}
