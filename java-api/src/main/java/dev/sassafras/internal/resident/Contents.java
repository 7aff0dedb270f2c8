package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.jni.Abi;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** Copies the values of kept objects between the host and the device. References are taken from the mirror. */
final class Contents {
    /** A larger array has digests for its baseline. */
    private static final long MOST_COPIED_BYTES = 4 << 10;
    /** When the copies of arrays that are sent together would take more, the larger ones have digests too. */
    private static final long MOST_BYTES_OF_COPIES = 16 << 20;

    private static final long ALWAYS_COPIED_BYTES = 64;

    private final ToIntFunction<Class<?>> typeIds;

    Contents(ToIntFunction<Class<?>> typeIds) {
        this.typeIds = typeIds;
    }

    /** Gives objects that are about to be kept their blank baselines. */
    static void prepare(List<KeptObject> created) {
        long limit = MOST_COPIED_BYTES;
        while (limit > ALWAYS_COPIED_BYTES && bytesOfCopies(created, limit) > MOST_BYTES_OF_COPIES) {
            limit /= 2;
        }
        long mostCopied = limit;
        Slices.forEach(created, object -> object.baseline = object.isFrozen ? null : Baseline.of(object, mostCopied));
    }

    /**
     * Sends objects that are new to the device. Here and in {@link #refresh} the record comes first, so that a host
     * thread's write during the copy counts as one that was not uploaded.
     */
    void create(Copier copier, List<KeptObject> objects) {
        new Pieces(select(objects, baseline -> true)).forEach(Baseline::record);
        send(copier, objects, Copier.Mode.CREATE);
    }

    /** Sends those again that either side may have changed. They are not frozen. */
    void refresh(Copier copier, List<KeptObject> objects) {
        new Pieces(objects).forEach((baseline, piece) -> {
            if (baseline.record(piece) && !baseline.isWritten()) {
                baseline.noteWritten(0, baseline.object.length());
            }
        });
        List<KeptObject> outdated = select(objects, Baseline::isWritten);
        Slices.forEach(objects, object -> {
            object.baseline.endDoubt();
            object.baseline.endWritten();
        });
        send(copier, outdated, Copier.Mode.OVERWRITE);
    }

    /** Looks for the host's changes in all that is in doubt, and ends the doubt if there are none. */
    static void verify(Copier copier, List<KeptObject> candidates, Faults faults) {
        List<KeptObject> objects = select(candidates, Baseline::isDoubted);
        new Pieces(objects).forEach((baseline, piece) -> {
            long place = baseline.findChange(piece, baseline.doubtedFields, baseline.doubtedFirst, baseline.doubtedEnd);
            if (place != Baseline.NO_CHANGE) {
                faults.add(baseline.object, place);
            }
        });
        for (KeptObject object : select(objects, baseline -> baseline instanceof DigestedBaseline)) {
            ((DigestedBaseline) object.baseline).checkEdgesOfDoubt(copier, faults);
        }
        if (faults.culprit() == null) {
            Slices.forEach(objects, object -> object.baseline.endDoubt());
        }
    }

    /** Stores what kernels have changed into the host's objects, and nothing else. */
    static void fetch(Copier copier, List<KeptObject> candidates, Faults faults) {
        List<KeptObject> objects = select(candidates, Baseline::isWritten);
        Predicate<KeptObject> isUnstaged = object -> object.bypassesStaging() || object.type.isReferenceArray;
        copier.visitInParallel(
                Spans.staged(Slices.filter(objects, isUnstaged.negate())),
                Copier.Mode.READ,
                (object, copy) -> object.baseline.merge(copy, faults));
        for (KeptObject object : Slices.filter(objects, isUnstaged)) {
            if (object.baseline instanceof DigestedBaseline digested) {
                digested.mergeFromDevice(copier, faults);
            } else {
                object.baseline.merge(0, faults);
            }
        }
        Slices.forEach(objects, object -> {
            if (faults.conflicting.isEmpty() || !faults.conflicting.contains(object)) {
                object.baseline.endWritten();
            }
        });
        VarHandle.fullFence();
    }

    private void send(Copier copier, List<KeptObject> objects, Copier.Mode mode) {
        copier.visitInParallel(Spans.staged(objects), mode, this::stage);
        for (KeptObject object : Slices.filter(objects, KeptObject::bypassesStaging)) {
            HostArrays.upload(copier.stream, object.address + Abi.ARRAY_DATA, object.host, 0, object.length());
            copier.bytesUploaded += object.elementBytes();
        }
    }

    private void stage(KeptObject object, long copy) {
        KeptType type = object.type;
        for (int offset = 0; offset < (type.isArray ? Abi.ARRAY_DATA : type.bytes); offset += Long.BYTES) {
            Raw.putLong(null, copy + offset, 0);
        }
        Raw.putInt(null, copy + Abi.HEADER_TYPE, typeIds.applyAsInt(HostArrays.classOf(object.host)));
        Raw.putInt(null, copy + Abi.HEADER_HASH, System.identityHashCode(object.host));
        if (type.isArray) {
            Raw.putInt(null, copy + Abi.ARRAY_LENGTH, (int) object.length());
        }
        if (type.isPrimitiveArray && !object.isLarge()) {
            Raw.copyMemory(object.base(), object.hostOffset(0), null, copy + Abi.ARRAY_DATA, object.elementBytes());
        }
        if (object instanceof KeptView view) {
            view.stageOwnFields(copy);
        }
        object.stageEdges(copy);
        for (int i = type.references; i < type.fields.length; i++) {
            Member field = type.fields[i];
            Raw.putBits(null, copy + field.deviceOffset(), field.width(), bits(object.host, field));
        }
    }

    private long bits(Object host, Member field) {
        if (!(host instanceof Class<?> subject)) {
            return Raw.getBits(host, field.hostOffset(), field.width());
        }
        return switch (field.name()) {
            case "id" -> typeIds.applyAsInt(subject);
            case "arrayId" -> ClassFacts.hasArrayType(subject) ? typeIds.applyAsInt(subject.arrayType()) : 0;
            default -> ClassFacts.primitive(subject, field.name());
        };
    }

    private static List<KeptObject> select(List<KeptObject> objects, Predicate<Baseline> test) {
        return Slices.filter(objects, object -> !object.isFrozen && test.test(object.baseline));
    }

    private static long bytesOfCopies(List<KeptObject> objects, long limit) {
        long bytes = 0;
        for (KeptObject object : objects) {
            if (object.type.isPrimitiveArray && !object.isFrozen && object.elementBytes() <= limit) {
                bytes += object.elementBytes();
            }
        }
        return bytes;
    }
}
