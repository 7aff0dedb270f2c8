package dev.sassafras.internal.link;

import dev.sassafras.DeviceException;
import java.util.Collection;
import java.util.List;

/** A refusal that compiling anew would mend. Users get a plain {@link DeviceException} in its place. */
public final class UnfitKernel extends DeviceException {
    private static final long serialVersionUID = 1L;

    /** Null if the kernel is missing or stale. */
    final transient Class<?> unknownType;

    /** Others that are likely to be wanted next. Each would cost a compilation of its own. */
    final transient Collection<Class<?>> likelyTypes;

    final transient List<Class<?>> unlikeTheirFiles;

    UnfitKernel(String message) {
        this(message, List.of());
    }

    /** For a kernel that was made from class files which are not what the JVM is running. */
    UnfitKernel(String message, List<Class<?>> unlikeTheirFiles) {
        super(message);
        this.unknownType = null;
        this.likelyTypes = List.of();
        this.unlikeTheirFiles = unlikeTheirFiles;
    }

    /** For a kernel that has no code for a class. */
    public UnfitKernel(String message, Class<?> unknownType) {
        this(message, unknownType, List.of());
    }

    UnfitKernel(String message, Class<?> unknownType, Collection<Class<?>> likelyTypes) {
        super(message);
        this.likelyTypes = likelyTypes;
        this.unknownType = unknownType;
        this.unlikeTheirFiles = List.of();
    }

    public UnfitKernel withLikelyTypes(Collection<Class<?>> types) {
        return new UnfitKernel(getMessage(), unknownType, types);
    }

    public boolean isOfUnknownType() {
        return unknownType != null;
    }

    DeviceException unmended() {
        DeviceException plain = new DeviceException(getMessage());
        plain.setStackTrace(getStackTrace());
        return plain;
    }
}
