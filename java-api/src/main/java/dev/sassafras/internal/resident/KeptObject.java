package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.ThrowableFields;
import dev.sassafras.internal.jni.Abi;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One object on the device, and its node in the mirror. */
public sealed class KeptObject permits KeptView {
    static final KeptObject[] NO_EDGES = {};
    /** From this size on, an array gets a chunk of its own and, if primitive, a transfer of its own. */
    private static final long LARGE_BYTES = 256 << 10;

    /** The host's object. If a kernel made this one, the host may not have seen it yet. */
    public final Object host;
    /** Whether it never changes, so that launches and graphs may share it freely. */
    public final boolean isFrozen;

    /** The graph whose lock guards it, or null if it is frozen. */
    public final KeptGraph home;

    public final KeptType type;

    /** What the references lead to on the device, in the order of the fields or elements. */
    public KeptObject[] edges = NO_EDGES;
    /** Whether it has ceased to be kept. */
    public boolean isDropped;
    /** For one traversal at a time: its number, and what it notes about this object. */
    public long visit;

    public int note;

    long address;
    Chunk chunk;
    /** Null if it is frozen. */
    Baseline baseline;
    /** Whether it is known to be frozen with all that it leads to, and to lead to no cycle. */
    boolean isConstant;
    /** A bit for each of the {@link KeptLists} that has it. */
    int lists;

    /** A graph whose roots lead here, or null, and how many references to it that has. */
    private KeptGraph holder;

    private int references;
    /** The same for any further graphs, or null. A string may have thousands. */
    private Map<KeptGraph, Integer> sharers;

    KeptObject(Object host, KeptType type, KeptGraph home) {
        this.host = host;
        this.type = type;
        this.home = home;
        this.isFrozen = home == null;
        this.isConstant = isFrozen && edgeCount() == 0;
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

    /** One of the graphs that hold it, or null. */
    public KeptGraph holder() {
        return holder;
    }

    /** It must have one. */
    List<KeptGraph> holders() {
        return sharers == null
                ? List.of(holder)
                : Stream.concat(Stream.of(holder), sharers.keySet().stream()).toList();
    }

    int referencesIn(KeptGraph graph) {
        return graph == holder ? references : sharers == null ? 0 : sharers.getOrDefault(graph, 0);
    }

    /** Returns how many the graph has then. */
    int addReferences(KeptGraph graph, int more) {
        int count = referencesIn(graph) + more;
        if (holder != null && holder != graph) {
            sharers = sharers != null ? sharers : new LinkedHashMap<>();
            sharers.compute(graph, (key, before) -> count == 0 ? null : count);
        } else if (count == 0 && sharers != null && !sharers.isEmpty()) {
            holder = sharers.keySet().iterator().next();
            references = sharers.remove(holder);
        } else {
            holder = count == 0 ? null : graph;
            references = count;
        }
        return count;
    }

    void noteIfConstant() {
        boolean is = isFrozen;
        for (int edge = 0; is && edge < edges.length; edge++) {
            is = edges[edge] == null || edges[edge].isConstant;
        }
        isConstant = is;
    }

    /** An instance counts as one element. */
    long length() {
        return type.isArray ? HostArrays.length(host) : 1;
    }

    /** This and the next are where {@link Raw} finds a field or a primitive element on the host. */
    Object base() {
        return HostArrays.base(host);
    }

    long hostOffset(long place) {
        return type.isArray
                ? HostArrays.start(host, type.hostElements) + place * type.bytes
                : type.fields[(int) place].hostOffset();
    }

    long bytes() {
        return type.isArray ? Layout.align(Abi.ARRAY_DATA + elementBytes(), Abi.OBJECT_ALIGNMENT) : type.bytes;
    }

    long elementBytes() {
        return type.isArray ? length() * type.bytes : 0;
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

    /** Gives the host's object the mirror's reference. */
    void storeEdgeOnHost(int edge) {
        if (host instanceof Object[] array) {
            array[edge] = deviceEdge(edge);
        } else {
            Raw.putReference(host, hostOffset(edge), deviceEdge(edge));
        }
    }

    Object deviceEdge(int edge) {
        return edges[edge] == null ? null : edges[edge].host;
    }

    long edgeAddress(int edge) {
        return edges[edge] == null ? 0 : edges[edge].address;
    }

    /** Writes the mirror's references into a copy of the object. */
    void stageEdges(long copy) {
        for (int edge = 0; edge < edges.length; edge++) {
            Raw.putLong(null, copy + type.deviceOffset(edge), edgeAddress(edge));
        }
    }
}
