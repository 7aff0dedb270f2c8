package dev.sassafras.internal.walk;

import dev.sassafras.internal.host.IdentityTable;
import dev.sassafras.internal.host.OffHeap;
import dev.sassafras.internal.resident.KeptObject;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The host objects of one launch and the references among them, as the walk found them.
 *
 * <p>An <i>entry</i> is an object's index, with 0 for null. An object's <i>edges</i> are the entries of its followed
 * fields or its elements, in order; after those of a {@code Class} object come the values of its primitive fields.
 */
public final class HostGraph implements AutoCloseable {
    static final long NO_EDGES = -1;

    private static final int PLACE = 0;
    private static final int FIRST_EDGE = 8;
    private static final int TYPE = 16;
    private static final int PARENT = 20;
    private static final int ACCESS = 24;
    private static final int GATE = 28;
    private static final long ROW = 32;
    private static final int NOT_KEPT = -1;

    public final TransferPlan plan;
    /** For each slot, the entry that it refers to. */
    public final int[] rootEntries;
    /** For each slot, null or what it refers to instead of an entry. */
    public final Placed[] placed;

    /** The entries of the objects that those leave to the walk, in their order. */
    public final List<Integer> sharedEntries = new ArrayList<>();

    /** The slots of the classes that threads may use, as of before any static field was read. */
    public final BitSet usableClasses = new BitSet();
    /** Whether a thread might come to a class whose initialiser has not ended. */
    public boolean awaitsInitializers;
    /** Whether it has an object for whose class some call has no code. */
    public boolean mayLackCode;
    /** The kept objects at which the walk stopped. They have entries, but no edges and no place. */
    final List<KeptObject> gates = new ArrayList<>();

    public final Views views = new Views(this);

    /** Null if there are no gates. */
    public Reach reach;

    public KeptValues keptValues;
    /** Null, or what staging has worked out from the shape alone, which serves each launch that the graph does. */
    public Object placement;

    boolean hasClasses;
    /** For each enum whose constants the walk wanted, whether it could have them. */
    final Map<Class<?>, Boolean> usableEnums = new HashMap<>();
    /** Null unless closing it leaves it for the kernel's next walk. */
    Retrace retrace;

    private final IdentityTable objects;
    private final OffHeap rows;
    private final OffHeap edges;
    private int[] gateEntries = {};
    private boolean aliased;

    HostGraph(TransferPlan plan) {
        this.plan = plan;
        this.objects = new IdentityTable(plan.scratch, plan.lastGraphSize);
        this.rows = plan.scratch.take(plan.lastGraphSize * ROW);
        this.edges = plan.scratch.take(plan.lastEdgeBytes);
        this.rootEntries = new int[plan.roots.length];
        this.placed = new Placed[plan.roots.length];
        rows.extend(ROW);
        setPlace(0, 0);
    }

    /** Whether no array that is written in one way is also reached in another. */
    public boolean hasSeparateArrays() {
        return !aliased && (reach == null || !reach.isAliased);
    }

    /** Those onto an entry's object, through kept views too. */
    public List<Window> windows(int entry) {
        return isKept(entry) ? windows(kept(entry)) : views.onto(entry);
    }

    public List<Window> windows(KeptObject memory) {
        int gate = gates.indexOf(memory);
        List<Window> all = new ArrayList<>(reach.windowsOnto(memory));
        all.addAll(gate < 0 ? List.of() : views.onto(gateEntries[gate]));
        return all;
    }

    /** One more than the last entry. */
    public int size() {
        return objects.size();
    }

    /** Makes room for the entries that the {@link #table} has gained, each of which must then be described. */
    void addRows(int count) {
        rows.extend(count * ROW);
    }

    IdentityTable table() {
        return objects;
    }

    /** The parent is the entry through which the object was first reached, or the complement of a slot. */
    void describe(int entry, TypePlan type, int parent) {
        long row = entry * ROW;
        rows.putLong(row + FIRST_EDGE, NO_EDGES);
        rows.putInt(row + TYPE, type.id);
        rows.putInt(row + PARENT, parent);
        rows.putInt(row + ACCESS, ArrayAccesses.NONE);
        rows.putInt(row + GATE, NOT_KEPT);
    }

    void addGate(int entry, KeptObject object) {
        if (gates.size() == gateEntries.length) {
            gateEntries = Arrays.copyOf(gateEntries, gates.size() * 2 + 4);
        }
        rows.putInt(entry * ROW + GATE, gates.size());
        gateEntries[gates.size()] = entry;
        gates.add(object);
    }

    public boolean isKept(int entry) {
        return !gates.isEmpty() && rows.getInt(entry * ROW + GATE) != NOT_KEPT;
    }

    /** Returns null for null, and for an object that is not kept. */
    public KeptObject kept(int entry) {
        return entry != 0 && isKept(entry) ? gates.get(rows.getInt(entry * ROW + GATE)) : null;
    }

    int gateEntry(int gate) {
        return gateEntries[gate];
    }

    int gateAccess(int gate) {
        return accessNumber(gateEntries[gate]);
    }

    /** Whether it is an array that the launch has made for its own items or results. */
    public boolean isContainer(int entry) {
        int slot = ~parent(entry);
        return slot >= 0
                && placed[slot] == null
                && !(plan.roots[slot] instanceof Root.Static)
                && type(entry).isArray();
    }

    /** Frees what only the walk needs. */
    void endWalk() {
        aliased |= views.areAliased();
        plan.lastGraphSize = size();
        plan.lastEdgeBytes = edges.size();
        if (Retrace.isSmall(this)) {
            objects.close();
        } else {
            retrace = new Retrace(this);
        }
    }

    public Object object(int entry) {
        return objects.get(entry);
    }

    public TypePlan type(int entry) {
        return plan.withId(rows.getInt(entry * ROW + TYPE));
    }

    public int parent(int entry) {
        return rows.getInt(entry * ROW + PARENT);
    }

    public int accessNumber(int entry) {
        return rows.getInt(entry * ROW + ACCESS);
    }

    public ArrayAccesses.Access access(int entry) {
        return plan.accesses.get(accessNumber(entry));
    }

    void setAccess(int entry, int access) {
        rows.putInt(entry * ROW + ACCESS, access);
        if (plan.accesses.get(access).isAliased()) {
            aliased = true;
        }
    }

    /** Where the object lies on the device, in the form that {@link Placement} gives it. */
    public long place(int entry) {
        return rows.getLong(entry * ROW + PLACE);
    }

    public void setPlace(int entry, long place) {
        rows.putLong(entry * ROW + PLACE, place);
    }

    /** Makes the edges that are added next this entry's. */
    void beginEdges(int entry) {
        setFirstEdge(entry, nextEdge());
    }

    long nextEdge() {
        return edges.size();
    }

    void setFirstEdge(int entry, long firstEdge) {
        rows.putLong(entry * ROW + FIRST_EDGE, firstEdge);
    }

    /** How many of an entry's edges are references. */
    public int edgeCount(int entry) {
        TypePlan type = type(entry);
        if (isKept(entry)) {
            return 0;
        } else if (type.kind == TypePlan.Kind.REFERENCE_ARRAY) {
            return access(entry).read ? ((Object[]) object(entry)).length : 0;
        }
        return type.fields.followed.length;
    }

    void addBlankEdges(int count) {
        edges.extend((long) count * Integer.BYTES);
    }

    void setEdge(long firstEdge, int number, int target) {
        edges.putInt(firstEdge + (long) number * Integer.BYTES, target);
    }

    void addEdge(int target) {
        edges.addInt(target);
    }

    public long firstEdge(int entry) {
        return rows.getLong(entry * ROW + FIRST_EDGE);
    }

    public int edge(long firstEdge, int number) {
        return edges.getInt(firstEdge + (long) number * Integer.BYTES);
    }

    @Override
    public void close() {
        if (retrace == null) {
            free();
        } else {
            retrace.unbind();
            keptValues = null;
            plan.scratch.shelve(plan, this, List.of(objects.cells(), rows, edges));
        }
    }

    void free() {
        views.release();
        objects.close();
        plan.scratch.giveBack(rows);
        plan.scratch.giveBack(edges);
    }
}
