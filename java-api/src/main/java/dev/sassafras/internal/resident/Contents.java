package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Copies the values of kept objects between the host and the device. References are taken from the mirror. */
final class Contents {
    private final ToIntFunction<Class<?>> typeIds;
    private final boolean checksUploads;

    Contents(ToIntFunction<Class<?>> typeIds, boolean checksUploads) {
        this.typeIds = typeIds;
        this.checksUploads = checksUploads;
    }

    void send(Copier copier, List<KeptObject> objects, Copier.Mode mode) {
        Stager stager = new Stager();
        copier.visit(Spans.staged(objects, true), mode, stager::stage);
        for (KeptObject object : objects) {
            if (object.bypassesStaging()) {
                copier.stream.uploadArray(object.address + Abi.ARRAY_DATA, object.host);
                copier.bytesUploaded += object.elementBytes();
            }
            object.dirty = 0;
            object.isSpoiled = false;
            if (checksUploads) {
                UploadCheck.record(object, -1);
            }
        }
    }

    /** Stores the chosen fields of each object into the host's. They must include the dirty ones. */
    void fetch(Copier copier, List<KeptObject> candidates, ToLongFunction<KeptObject> fields) {
        List<KeptObject> objects = candidates.stream()
                .filter(object -> !object.isFrozen && !object.isSpoiled && fields.applyAsLong(object) != 0)
                .toList();
        List<KeptObject> staged = objects.stream()
                .filter(object -> !object.bypassesStaging() && !(object.host instanceof Object[]))
                .toList();
        copier.visit(
                Spans.staged(staged, false),
                Copier.Mode.READ,
                (object, copy) -> storePrimitives(object, fields.applyAsLong(object), copy));
        for (KeptObject object : objects) {
            long mask = fields.applyAsLong(object);
            if (object.bypassesStaging()) {
                copier.stream.downloadArray(object.host, object.address + Abi.ARRAY_DATA);
            }
            storeReferences(object, mask);
            object.dirty = 0;
            if (checksUploads) {
                UploadCheck.record(object, mask);
            }
        }
        VarHandle.fullFence();
    }

    private static void storePrimitives(KeptObject object, long mask, long copy) {
        KeptType type = object.type;
        if (type.isArray) {
            Raw.copyMemory(null, copy + Abi.ARRAY_DATA, object.host, type.hostElements, object.elementBytes());
        }
        for (int i = type.references; i < type.fields.length; i++) {
            if ((mask & KeptType.bit(i)) != 0) {
                Member field = type.fields[i];
                long bits = Raw.getBits(null, copy + field.deviceOffset(), field.width());
                Raw.putBits(object.host, field.hostOffset(), field.width(), bits);
            }
        }
    }

    private static void storeReferences(KeptObject object, long mask) {
        for (int edge = 0; edge < object.edges.length; edge++) {
            Object value = object.edges[edge] == null ? null : object.edges[edge].host;
            if (object.host instanceof Object[] array) {
                array[edge] = value;
            } else if ((mask & KeptType.bit(edge)) != 0 && !object.isBacktrace(edge)) {
                Raw.putReference(object.host, object.type.fields[edge].hostOffset(), value);
            }
        }
    }

    /** Remembers the last id, since neighbours tend to be of one class. */
    private final class Stager {
        private KeptType lastType;
        private int lastId;

        void stage(KeptObject object, long copy) {
            KeptType type = object.type;
            if (type != lastType) {
                lastType = type;
                lastId = typeIds.applyAsInt(object.host.getClass());
            }
            for (int offset = 0; offset < (type.isArray ? Abi.ARRAY_DATA : type.bytes); offset += Long.BYTES) {
                Raw.putLong(null, copy + offset, 0);
            }
            Raw.putInt(null, copy + Abi.HEADER_TYPE, lastId);
            Raw.putInt(null, copy + Abi.HEADER_HASH, System.identityHashCode(object.host));
            if (type.isArray) {
                Raw.putInt(null, copy + Abi.ARRAY_LENGTH, Array.getLength(object.host));
            }
            if (type.isPrimitiveArray && !object.isLarge()) {
                Raw.copyMemory(object.host, type.hostElements, null, copy + Abi.ARRAY_DATA, object.elementBytes());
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
    }
}
