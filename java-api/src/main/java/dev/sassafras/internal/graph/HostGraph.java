package dev.sassafras.internal.graph;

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
    private static final long ROW = 28;

    final TransferPlan plan;
    /** For each slot, the entry that it refers to. */
    final int[] rootEntries;

    private final IdentityTable objects;
    private final OffHeap rows;
    private final OffHeap edges;
    private Scout scout;
    private boolean aliased;

    HostGraph(TransferPlan plan) {
        this.plan = plan;
        this.objects = new IdentityTable(plan.scratch, plan.lastGraphSize);
        this.rows = plan.scratch.take(plan.lastGraphSize * ROW);
        this.edges = plan.scratch.take(plan.lastEdgeBytes);
        this.rootEntries = new int[plan.roots.length];
        rows.extend(ROW);
        setPlace(0, 0);
    }

    /** Whether no array that is written in one way is also reached in another. */
    public boolean hasSeparateArrays() {
        return !aliased;
    }

    /** One more than the last entry. */
    int size() {
        return objects.size();
    }

    /** Returns the object's entry. If that is the former {@link #size}, call {@link #describe} next. */
    int intern(Object object) {
        return objects.intern(object);
    }

    /** The parent is the entry through which the object was first reached, or the complement of a slot. */
    void describe(TypePlan type, int parent) {
        long row = rows.extend(ROW);
        rows.putLong(row + FIRST_EDGE, NO_EDGES);
        rows.putInt(row + TYPE, type.id);
        rows.putInt(row + PARENT, parent);
        rows.putInt(row + ACCESS, ArrayAccesses.NONE);
    }

    /** Returns null while the graph is too small to need one. */
    Scout scout() {
        if (scout == null && objects.outgrewCache()) {
            scout = new Scout(this, objects);
        }
        return scout;
    }

    /** Frees what only the walk needs. */
    void endWalk() {
        plan.lastGraphSize = size();
        plan.lastEdgeBytes = edges.size();
        objects.close();
    }

    Object object(int entry) {
        return objects.get(entry);
    }

    TypePlan type(int entry) {
        return plan.withId(rows.getInt(entry * ROW + TYPE));
    }

    int parent(int entry) {
        return rows.getInt(entry * ROW + PARENT);
    }

    int accessNumber(int entry) {
        return rows.getInt(entry * ROW + ACCESS);
    }

    ArrayAccesses.Access access(int entry) {
        return plan.accesses.get(accessNumber(entry));
    }

    void setAccess(int entry, int access) {
        rows.putInt(entry * ROW + ACCESS, access);
        aliased |= plan.accesses.get(access).isAliased();
    }

    /** Where the object lies on the device, in the form that {@link Placement} gives it. */
    long place(int entry) {
        return rows.getLong(entry * ROW + PLACE);
    }

    void setPlace(int entry, long place) {
        rows.putLong(entry * ROW + PLACE, place);
    }

    /** Makes the edges that are added next this entry's. */
    void beginEdges(int entry) {
        rows.putLong(entry * ROW + FIRST_EDGE, edges.size());
    }

    void addEdge(int target) {
        edges.addInt(target);
    }

    long firstEdge(int entry) {
        return rows.getLong(entry * ROW + FIRST_EDGE);
    }

    int edge(long firstEdge, int number) {
        return edges.getInt(firstEdge + (long) number * Integer.BYTES);
    }

    @Override
    public void close() {
        objects.close();
        plan.scratch.giveBack(rows);
        plan.scratch.giveBack(edges);
    }
}
