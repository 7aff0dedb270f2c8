package dev.sassafras.internal.columns;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypePlan;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** What all the threads that gather one list's items share. */
final class Gathering {
    final TransferPlan plan;
    final Passage.Rules rules;
    final SharedObjects shared;
    final Slabs device;
    final Slabs staging;

    /** Null if nothing is kept. Its structure is locked while items are gathered. */
    private final KeptHeap kept;

    /** The classes of which an earlier try has found instances that are reached twice. */
    private final Set<Class<?>> repeating = new HashSet<>();

    private final Thread launcher = Thread.currentThread();

    /** Users never see it. */
    static final class NewClass extends RuntimeException {
        private static final long serialVersionUID = 1L;

        NewClass() {
            super(null, null, false, false);
        }
    }

    Gathering(
            TransferPlan plan,
            Passage.Rules rules,
            KeptHeap kept,
            LaunchMemory memory,
            int sharedLimit,
            Collection<Object> repeats) {
        this.plan = plan;
        this.rules = rules;
        this.kept = kept;
        this.shared = new SharedObjects(plan.accesses, sharedLimit);
        this.device = new Slabs(memory, false);
        this.staging = new Slabs(memory, true);
        for (Object object : repeats) {
            shared.number(object, ArrayAccesses.NONE);
            repeating.add(object.getClass());
        }
    }

    /** Meeting a class may load others, which is the user's code. So a thread that helps gives its batch back. */
    TypePlan typeOf(Class<?> type) {
        TypePlan known = Thread.currentThread() == launcher ? plan.of(type) : plan.known(type);
        if (known == null) {
            throw new NewClass();
        }
        return known;
    }

    /** Whether {@link #isExcepted} may hold for an instance. A kept string is no different from the host's. */
    boolean hasExceptions(Class<?> type, Passage passage, boolean isText) {
        boolean isAlike = passage == Passage.COPIED && (isText || Residence.isValueClass(type));
        return repeating.contains(type) || kept != null && !isAlike && kept.keepsInstancesOf(type);
    }

    /** Whether the walk must take this object, whatever its class. */
    boolean isExcepted(Object object) {
        return kept != null && kept.find(object) != null || !repeating.isEmpty() && shared.contains(object);
    }
}
