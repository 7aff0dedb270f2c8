package dev.sassafras.internal.types;

import dev.sassafras.internal.jni.ArrayUse;
import dev.sassafras.internal.jni.Image;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Numbers the sets of a kernel's array uses, so that one int says in which ways the walk has reached an array. */
public final class ArrayAccesses {
    /** The empty set: at most the length is taken. */
    public static final int NONE = 0;

    /** Reading the elements, in an array that the kernel has no use for since the bridge supplies it. */
    public static final int READ_ONLY = 1;

    private final List<ArrayUse> uses;
    private final List<Access> accesses = new CopyOnWriteArrayList<>();
    private final Map<BitSet, Integer> numbers = new HashMap<>();

    /** What a set of uses amounts to. */
    public static final class Access {
        private static final int UNKNOWN = -1;

        public final boolean read;
        public final boolean written;
        public final Sharing sharing;
        private final BitSet members;
        /** Worked out when first asked for, since uses may form a cycle. A race only repeats the work. */
        private volatile int elements = UNKNOWN;

        private Access(BitSet members, boolean read, boolean written, Sharing sharing) {
            this.sharing = sharing;
            this.members = members;
            this.read = read;
            this.written = written;
        }

        public boolean needsElements() {
            return read || written;
        }

        /** Whether an array with this access rules out a variant that needs separate arrays. */
        public boolean isAliased() {
            return written && members.cardinality() > 1;
        }
    }

    ArrayAccesses(List<ArrayUse> uses) {
        this.uses = uses;
        number(new BitSet());
        accesses.add(new Access(new BitSet(), true, false, Sharing.PLAIN));
    }

    public Access get(int access) {
        return accesses.get(access);
    }

    /** The set of one use, which may be {@link Image#NONE}. */
    public int of(int use) {
        BitSet members = new BitSet();
        if (use != Image.NONE) {
            members.set(use);
        }
        return number(members);
    }

    public int union(int first, int second) {
        if (first == NONE || first == second) {
            return second;
        } else if (second == NONE) {
            return first;
        }
        BitSet members = (BitSet) get(first).members.clone();
        members.or(get(second).members);
        return number(members);
    }

    /** The access to the arrays among the elements of an array with this access. */
    public int elements(Access access) {
        if (access.elements == Access.UNKNOWN) {
            int elements = NONE;
            for (int use = access.members.nextSetBit(0); use >= 0; use = access.members.nextSetBit(use + 1)) {
                elements = union(elements, of(uses.get(use).elements()));
            }
            access.elements = elements;
        }
        return access.elements;
    }

    private synchronized int number(BitSet members) {
        Integer known = numbers.get(members);
        if (known != null) {
            return known;
        }
        boolean read = false;
        boolean written = false;
        int sharing = 0;
        for (int use = members.nextSetBit(0); use >= 0; use = members.nextSetBit(use + 1)) {
            read |= uses.get(use).read();
            written |= uses.get(use).written();
            sharing |= uses.get(use).sharing();
        }
        numbers.put(members, accesses.size());
        accesses.add(new Access(members, read, written, Sharing.of(sharing)));
        return accesses.size() - 1;
    }
}
