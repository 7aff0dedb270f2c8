package dev.sassafras.internal.commit;

import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.ThrowableFields;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.stage.Placement;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.FieldPlan;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.Sharing;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.Refusals;
import java.util.ArrayList;
import java.util.List;

/**
 * What a launch that synchronises has relied on in the host's objects, and what it has changed there. If the host still
 * has the first, and gets the second in the same step, it is as if all the kernel's threads had run in that instant.
 *
 * <p>Plain data counts only where the kernel has changed it, so other threads may write its neighbours.
 */
public final class Transaction {
    /** More calls than it takes the JVM to generate a method handle's own code. */
    private static final int REHEARSALS = 200;

    static {
        rehearse();
    }

    private final StagedGraph staged;
    private final HostGraph graph;
    /** The address of the copy of the written region that the kernel left. */
    private final long after;
    /** Null if no change is wanted. */
    private final Arrivals arrivals;

    private final boolean takesGuarded;
    private final List<Words> words = new ArrayList<>();
    private boolean isLockFree;
    private boolean isTorn;
    private Words changed;

    private Transaction(StagedGraph staged, long after, Arrivals arrivals, boolean takesGuarded) {
        this.staged = staged;
        this.graph = staged.graph;
        this.after = after;
        this.arrivals = arrivals;
        this.takesGuarded = takesGuarded;
        for (int entry = 1; entry < graph.size(); entry++) {
            if (!graph.isKept(entry) && graph.type(entry).kind != TypePlan.Kind.CLASS) {
                addObject(entry);
            }
        }
        for (int slot = 0; slot < graph.plan.roots.length; slot++) {
            if (graph.plan.roots[slot] instanceof Root.Static field) {
                addStatic(slot, field);
            }
        }
    }

    static Transaction ofChanges(StagedGraph staged, long after, Arrivals arrivals) {
        return new Transaction(staged, after, arrivals, true);
    }

    /** One that stores nothing. It has the words that are updated atomically, and perhaps the guarded ones. */
    public static Transaction ofReads(StagedGraph staged, boolean takesGuarded) {
        return new Transaction(staged, staged.staging, null, takesGuarded);
    }

    /** Whether threads that hold no monitor may change it. */
    public boolean isLockFree() {
        return isLockFree;
    }

    /** Whether {@link #commit} is one step by itself. */
    public boolean isOneWord() {
        return words.size() == 1 && words.get(0).isOneWord();
    }

    /** Whether the host still has all that the launch found. */
    public boolean isValid() {
        for (int i = 0; i < words.size(); i++) {
            if (!words.get(i).areUnchanged()) {
                changed = words.get(i);
                return false;
            }
        }
        return true;
    }

    /** Stores the changes if it is valid. It neither locks nor allocates; the caller keeps other threads out. */
    public boolean commit() {
        if (!isValid()) {
            return false;
        }
        for (int i = 0; i < words.size(); i++) {
            if (!words.get(i).store()) {
                changed = words.get(i);
                isTorn = !isOneWord();
                return false;
            }
        }
        return true;
    }

    /** Whether a thread that was not kept out has stopped {@link #commit} halfway. */
    public boolean isTorn() {
        return isTorn;
    }

    /** The path of the object that was last found changed. */
    public String changedPath() {
        int entry = changed.entry();
        return entry < 0 ? Refusals.root(graph, ~entry) : Refusals.path(graph, entry);
    }

    private void addObject(int entry) {
        TypePlan type = graph.type(entry);
        Object object = graph.object(entry);
        long offset = staged.placement.offset(entry);
        if (offset >= staged.placement.stagedBytes) {
            return;
        } else if (type.isArray()) {
            if (!graph.isContainer(entry) && graph.access(entry).needsElements()) {
                addElements(entry, type, object, offset + Abi.ARRAY_DATA);
            }
            return;
        }
        for (FieldPlan.Use use : type.fields.used) {
            long at = offset + use.member.deviceOffset();
            long hostOffset = use.member.hostOffset();
            if (use.isCache || use.member == ThrowableFields.BACKTRACE) {
                continue;
            } else if (!use.member.isReference()) {
                addNumbers(entry, object, hostOffset, use.member.width(), use.member.width(), at, use.sharing());
            } else if (use.read) {
                int edge = graph.edge(graph.firstEdge(entry), type.fields.followedAt(use.member.deviceOffset()));
                addReference(entry, object, hostOffset, edge, at, use.sharing());
            }
        }
    }

    private void addElements(int entry, TypePlan type, Object array, long elements) {
        ArrayAccesses.Access access = graph.access(entry);
        long length = HostArrays.length(array);
        if (type.kind == TypePlan.Kind.PRIMITIVE_ARRAY) {
            addNumbers(
                    entry,
                    HostArrays.base(array),
                    HostArrays.start(array, type.hostElements),
                    type.bytes,
                    length * type.bytes,
                    elements,
                    access.sharing);
            return;
        }
        for (int i = 0; access.read && i < length; i++) {
            long hostOffset = type.hostElements + (long) i * Raw.REFERENCE_BYTES;
            int edge = graph.edge(graph.firstEdge(entry), i);
            addReference(entry, array, hostOffset, edge, elements + (long) i * Long.BYTES, access.sharing);
        }
    }

    private void addStatic(int slot, Root.Static field) {
        Object base = field.owner().get();
        long at = Placement.slotOffset(slot);
        if (!field.isReference()) {
            addNumbers(~slot, base, field.offset(), field.width(), field.width(), at, field.sharing());
        } else if (field.use().read()) {
            addReference(~slot, base, field.offset(), graph.rootEntries[slot], at, field.sharing());
        }
    }

    private void addNumbers(int entry, Object base, long offset, int width, long bytes, long at, Sharing sharing) {
        if (!sharing.accumulates()) {
            Words.Numbers numbers =
                    new Words.Numbers(entry, base, offset, width, bytes, staged.staging + at, left(at), takes(sharing));
            if (numbers.isDependedOn() || arrivals != null && numbers.wereWritten()) {
                add(numbers, sharing);
            }
        }
    }

    private void addReference(int entry, Object base, long offset, int edge, long at, Sharing sharing) {
        long address = Raw.getLong(null, left(at));
        boolean wasWritten = address != Raw.getLong(null, staged.staging + at);
        if (wasWritten || takes(sharing)) {
            Object found = graph.object(edge);
            Object left = wasWritten ? arrivals.find(address) : found;
            add(new Words.Reference(entry, base, offset, found, left, staged.staging + at, left(at)), sharing);
        }
    }

    private void add(Words more, Sharing sharing) {
        words.add(more);
        isLockFree |= sharing == Sharing.UPDATED;
    }

    private boolean takes(Sharing sharing) {
        return takesGuarded ? sharing.isDependedOn() : sharing == Sharing.UPDATED;
    }

    /** The address of the copy of what the kernel left at an offset in the launch's block. */
    private long left(long at) {
        return (at < staged.placement.writtenBytes ? after : staged.staging) + at;
    }

    /** Has the JVM link and generate all that a commit needs, while that is safe. */
    private static void rehearse() {
        long copies = Raw.reallocateMemory(0, 2 * Long.BYTES);
        long[] numbers = {0};
        Object[] references = {null};
        for (int round = 0; round < REHEARSALS; round++) {
            for (int width = 1; width <= Long.BYTES; width *= 2) {
                numbers[0] = 0;
                Raw.putLong(null, copies, 0);
                Raw.putLong(null, copies + Long.BYTES, -1);
                long offset = Raw.arrayBaseOffset(long[].class);
                Words some = new Words.Numbers(0, numbers, offset, width, width, copies, copies + Long.BYTES, true);
                some.areUnchanged();
                some.store();
                some.isOneWord();
            }
            long offset = Raw.arrayBaseOffset(Object[].class);
            Words one = new Words.Reference(0, references, offset, null, numbers, copies, copies);
            one.areUnchanged();
            one.store();
        }
        Raw.freeMemory(copies);
    }
}
