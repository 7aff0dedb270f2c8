package dev.sassafras.internal.jni;

import java.util.List;

/**
 * A lambda's class, described by the arguments of {@code LambdaMetafactory} that made it.
 *
 * @param factory a method descriptor, from the captures to the functional interface
 * @param targetKind a reference kind (JVMS 5.4.3.5)
 */
public record Lambda(
        String holder,
        String factory,
        String methodName,
        String erasedDescriptor,
        String instantiatedDescriptor,
        int targetKind,
        String targetOwner,
        String targetName,
        String targetDescriptor,
        boolean serializable,
        List<String> markerInterfaces,
        List<String> bridgeDescriptors) {}
