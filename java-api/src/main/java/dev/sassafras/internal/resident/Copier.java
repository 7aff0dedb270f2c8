package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** Shows the device's copies of kept objects to the host, a batch at a time. Each method waits for its transfers. */
public final class Copier implements AutoCloseable {
    private static final long BATCH_BYTES = 8 << 20;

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
        List<Spans.Span> all = spans.spans;
        for (int first = 0, next = 0; first < all.size(); first = next) {
            long bytes = all.get(next++).bytes();
            while (next < all.size() && bytes + all.get(next).bytes() <= BATCH_BYTES) {
                bytes += all.get(next++).bytes();
            }
            reserve(bytes);
            visitBatch(spans.objects, all.subList(first, next), mode, visitor);
        }
    }

    @Override
    public void close() {
        stream.close();
        device.freeStaging(staging);
    }

    private void visitBatch(
            List<KeptObject> objects, List<Spans.Span> batch, Mode mode, ObjLongConsumer<KeptObject> visitor) {
        long copy = staging;
        for (Spans.Span span : batch) {
            if (mode == Mode.READ || mode == Mode.PATCH || mode == Mode.OVERWRITE && span.hasGaps()) {
                stream.download(copy, span.address(), span.bytes());
                bytesDownloaded += span.bytes();
            }
            copy += span.bytes();
        }
        stream.finish();
        copy = staging;
        for (Spans.Span span : batch) {
            for (KeptObject object : objects.subList(span.first(), span.end())) {
                visitor.accept(object, copy + object.address - span.address());
            }
            if (mode != Mode.READ) {
                stream.upload(span.address(), copy, span.bytes());
                bytesUploaded += span.bytes();
            }
            copy += span.bytes();
        }
        stream.finish();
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
