package dev.sassafras.internal.types;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;

/** What a kernel's use of a field, or of an array's elements, means for the host's other threads. */
public enum Sharing {
    /** Nobody else may use what it writes, or write what it reads. */
    PLAIN,
    /** Others may, by the same monitor or as a volatile. */
    GUARDED,
    /** It is part of a lock-free structure. */
    UPDATED,
    /** This and the rest only accumulate, so the kernel's part can join whatever the host has by then. */
    ADDED,
    MINIMISED,
    MAXIMISED,
    ANDED,
    ORED,
    XORED;

    /** From the {@code SHARING_} bits of all its uses. */
    public static Sharing of(int bits) {
        return switch (bits) {
            case 0, Abi.SHARING_PLAIN -> PLAIN;
            case Abi.SHARING_GUARDED, Abi.SHARING_GUARDED | Abi.SHARING_PLAIN -> GUARDED;
            case Abi.SHARING_ADD -> ADDED;
            case Abi.SHARING_MIN -> MINIMISED;
            case Abi.SHARING_MAX -> MAXIMISED;
            case Abi.SHARING_AND -> ANDED;
            case Abi.SHARING_OR -> ORED;
            case Abi.SHARING_XOR -> XORED;
            default -> UPDATED;
        };
    }

    /** For a set of them. */
    public int bit() {
        return 1 << ordinal();
    }

    /** Whether the kernel's result holds only if nobody else has changed it. */
    public boolean isDependedOn() {
        return this == GUARDED || this == UPDATED;
    }

    public boolean accumulates() {
        return compareTo(ADDED) >= 0;
    }

    /** Stores a change from one value to another. One that accumulates is of an {@code int} or a {@code long}. */
    public void store(Object base, long offset, int width, long before, long after) {
        if (!accumulates()) {
            Raw.putBits(base, offset, width, after);
            return;
        }
        long current;
        do {
            current = Raw.getBits(base, offset, width);
        } while (!Raw.compareAndSetBits(base, offset, width, current, join(current, width, before, after)));
    }

    private long join(long current, int width, long before, long after) {
        int unused = Long.SIZE - width * Byte.SIZE;
        boolean isLess = after << unused < current << unused;
        return switch (this) {
            case ADDED -> current + after - before;
            case MINIMISED -> isLess ? after : current;
            case MAXIMISED -> isLess ? current : after;
            case ANDED -> current & (after | ~before);
            case ORED -> current | after & ~before;
            default -> current ^ after ^ before;
        };
    }
}
