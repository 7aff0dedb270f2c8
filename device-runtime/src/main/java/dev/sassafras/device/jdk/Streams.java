package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Replaces;

/** Where streams would load a class, or start threads. */
final class Streams {
    private Streams() {}

    @Replaces(
            "jdk/internal/access/SharedSecrets.getJavaUtilCollectionAccess()Ljdk/internal/access/JavaUtilCollectionAccess;")
    @Alias("java/util/ImmutableCollections$Access$1.<init>()V")
    static native Object collectionAccess();

    /** The compiler calls this where a pipeline asks itself whether it is parallel. */
    static boolean runsInParallel(Object pipeline) {
        return false;
    }
}
