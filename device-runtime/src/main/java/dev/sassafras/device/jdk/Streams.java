package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Replaces;

/** The way from streams to the JDK's immutable lists, which the JDK opens by loading a class. */
final class Streams {
    private Streams() {}

    @Replaces(
            "jdk/internal/access/SharedSecrets.getJavaUtilCollectionAccess()Ljdk/internal/access/JavaUtilCollectionAccess;")
    @Alias("java/util/ImmutableCollections$Access$1.<init>()V")
    static native Object collectionAccess();
}
