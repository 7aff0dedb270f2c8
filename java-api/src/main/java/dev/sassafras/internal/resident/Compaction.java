package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Raw;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Moves the few kept objects that are left in some chunks together, so that those can be freed. The mirror knows every
 * reference to them. No launch may be running.
 */
final class Compaction {
    private static final long BYTE_ARRAY_ELEMENTS = Raw.arrayBaseOffset(byte[].class);

    private Compaction() {}

    /** Throws {@link OutOfMemoryError} only before anything has changed. */
    static void run(Chunks chunks, KeptIndex all, Copier copier) {
        List<Chunk> sparse = chunks.sparse();
        List<KeptObject> moving = sparse.stream()
                .flatMap(chunk -> chunk.members().stream())
                .filter(Objects::nonNull)
                .toList();
        Map<KeptObject, byte[]> contents = new IdentityHashMap<>();
        copier.visit(Spans.whole(moving), Copier.Mode.READ, (object, copy) -> {
            byte[] bytes = new byte[(int) object.bytes()];
            Raw.copyMemory(null, copy, bytes, BYTE_ARRAY_ELEMENTS, bytes.length);
            contents.put(object, bytes);
        });
        List<KeptObject> referrers = all.stream()
                .filter(object -> !contents.containsKey(object)
                        && Arrays.stream(object.edges).anyMatch(contents::containsKey))
                .toList();
        copier.reserveFor(referrers);
        Headroom.require(Headroom.bytesFor(referrers.size(), moving.size(), 0));
        chunks.placeAnew(moving);
        for (KeptObject object : moving) {
            if (!object.isFrozen && object.baseline.isDoubted()) {
                object.chunk.noteDoubt();
            }
        }
        copier.visit(Spans.whole(moving), Copier.Mode.CREATE, (object, copy) -> {
            Raw.copyMemory(contents.get(object), BYTE_ARRAY_ELEMENTS, null, copy, object.bytes());
            object.stageEdges(copy);
        });
        copier.visit(Spans.staged(referrers), Copier.Mode.PATCH, KeptObject::stageEdges);
        sparse.forEach(chunks::free);
    }
}
