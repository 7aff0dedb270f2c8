package dev.sassafras.internal.link;

import dev.sassafras.DeviceException;

/** A refusal that compiling anew would mend. Users get a plain {@link DeviceException} in its place. */
public final class UnfitKernel extends DeviceException {
    private static final long serialVersionUID = 1L;

    private final transient Class<?> unknownType;

    UnfitKernel(String message) {
        this(message, null);
    }

    /** For a kernel that has no code for a class. */
    public UnfitKernel(String message, Class<?> unknownType) {
        super(message);
        this.unknownType = unknownType;
    }

    /** Null if the kernel is missing or stale. */
    Class<?> unknownType() {
        return unknownType;
    }

    DeviceException unmended() {
        DeviceException plain = new DeviceException(getMessage());
        plain.setStackTrace(getStackTrace());
        return plain;
    }
}
