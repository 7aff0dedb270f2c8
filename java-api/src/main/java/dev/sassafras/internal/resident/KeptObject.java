package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.ThrowableFields;
import dev.sassafras.internal.jni.Abi;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Set;

/** One object on the device, and its node in the mirror. */
public final class KeptObject {
    static final KeptObject[] NO_EDGES = {};
    /** From this size on, an array gets a chunk of its own and, if primitive, a transfer of its own. */
    private static final long LARGE_BYTES = 256 << 10;

    /** The host's object. If a kernel made this one, the host may not have seen it yet. */
    public final Object host;
    /** Whether it never changes, so that launches and graphs may share it freely. */
    public final boolean isFrozen;

    /** What the references lead to on the device, in the order of the fields or elements. */
    public KeptObject[] edges = NO_EDGES;
    /** The graphs whose roots lead here. A string may have thousands, so a set of several is changed in place. */
    public Set<KeptGraph> holders = Set.of();

    /** For one traversal at a time: its number, and what it notes about this object. */
    public long visit;

    public int note;

    final KeptType type;
    long address;
    Chunk chunk;
    /** Null if it is frozen. */
    Baseline baseline;

    /** The baseline of the references. It is null while that is the mirror. */
    private Object[] agreedTargets;

    KeptObject(Object host, KeptType type, boolean isFrozen) {
        this.host = host;
        this.type = type;
        this.isFrozen = isFrozen;
    }

    public long address() {
        return address;
    }

    /** What a reference field leads to on the device. */
    public KeptObject edge(Member field) {
        return edges[type.indexOf(field)];
    }

    /** An edge in Java's notation, such as {@code .next} or {@code [3]}. */
    public String step(int edge) {
        return type.isArray ? "[" + edge + "]" : "." + type.fields[edge].name();
    }

    /** An instance counts as one element. */
    int length() {
        return type.isArray ? Array.getLength(host) : 1;
    }

    void endDoubt() {
        if (baseline.isDoubted()) {
            baseline.endDoubt();
            for (KeptGraph holder : holders) {
                holder.doubtsEnded++;
            }
        }
    }

    long bytes() {
        return type.isArray ? Layout.align(Abi.ARRAY_DATA + elementBytes(), Abi.OBJECT_ALIGNMENT) : type.bytes;
    }

    long elementBytes() {
        return type.isArray ? (long) Array.getLength(host) * type.bytes : 0;
    }

    boolean isLarge() {
        return elementBytes() >= LARGE_BYTES;
    }

    /** Whether the elements go straight between the Java heap and the device. */
    boolean bypassesStaging() {
        return type.isPrimitiveArray && isLarge();
    }

    int edgeCount() {
        return host instanceof Object[] array ? array.length : type.references;
    }

    /** The distance on the device from the object's start to a reference. */
    long edgeOffset(int edge) {
        return type.isArray ? Abi.ARRAY_DATA + (long) edge * Long.BYTES : type.fields[edge].deviceOffset();
    }

    /** A backtrace means something only where, and in the launch in which, it was made. */
    boolean isBacktrace(int edge) {
        return !type.isArray && type.fields[edge] == ThrowableFields.BACKTRACE;
    }

    /** What a reference leads to on the host. */
    Object hostEdge(int edge) {
        if (host instanceof Object[] array) {
            return array[edge];
        } else if (host instanceof Class<?> subject) {
            return ClassFacts.reference(subject, type.fields[edge].name());
        }
        return isBacktrace(edge) ? null : Raw.getReference(host, type.fields[edge].hostOffset());
    }

    /** Call this before the mirror takes a kernel's change to a reference. */
    void keepAgreedTargets() {
        if (agreedTargets == null) {
            Object[] targets = new Object[edges.length];
            Arrays.setAll(targets, this::deviceEdge);
            agreedTargets = targets;
        }
    }

    void agreeWithMirror() {
        agreedTargets = null;
    }

    boolean hasHostRewired(int edge) {
        return hostEdge(edge) != (agreedTargets == null ? deviceEdge(edge) : agreedTargets[edge]);
    }

    boolean hasKernelRewired(int edge) {
        return agreedTargets != null && deviceEdge(edge) != agreedTargets[edge];
    }

    /** Stores the references that kernels have changed and the host has not. */
    void mergeReferences() {
        for (int edge = 0; agreedTargets != null && edge < edges.length; edge++) {
            Object target = deviceEdge(edge);
            if (!hasKernelRewired(edge) || hasHostRewired(edge)) {
                continue;
            }
            if (host instanceof Object[] array) {
                array[edge] = target;
            } else {
                Raw.putReference(host, type.fields[edge].hostOffset(), target);
            }
        }
    }

    private Object deviceEdge(int edge) {
        return edges[edge] == null ? null : edges[edge].host;
    }

    long edgeAddress(int edge) {
        return edges[edge] == null ? 0 : edges[edge].address;
    }

    /** Writes the mirror's references into a copy of the object. */
    void stageEdges(long copy) {
        for (int edge = 0; edge < edges.length; edge++) {
            Raw.putLong(null, copy + edgeOffset(edge), edgeAddress(edge));
        }
    }
}
