package dev.sassafras.internal.types;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.WeakIdentityMap;
import dev.sassafras.internal.host.Scratch;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.link.LinkedKernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongUnaryOperator;

/** What one kernel moves to and from one device. It learns of classes as launches meet them. Thread-safe. */
public final class TransferPlan {
    public final LinkedKernel kernel;
    public final ArrayAccesses accesses;
    public final Root[] roots;
    public final Scratch scratch;
    public final TypeTable typeTable;
    /** Guesses at the next graph's size. */
    public volatile int lastGraphSize;

    public volatile long lastEdgeBytes;

    private final TypeIds ids;
    private final WeakIdentityMap<Class<?>, TypePlan> byClass = new WeakIdentityMap<>();
    private volatile TypePlan[] byId = new TypePlan[1];
    private final AtomicInteger classCount = new AtomicInteger();

    /** The kernel must be {@linkplain LinkedKernel#prepare prepared}. */
    public TransferPlan(
            LinkedKernel kernel, TypeIds ids, Scratch scratch, NativeDevice device, LongUnaryOperator allocator) {
        CompiledKernel compiled = kernel.compiled();
        this.kernel = kernel;
        this.ids = ids;
        this.scratch = scratch;
        this.typeTable = new TypeTable(device, allocator, compiled.typeRowBytes());
        this.accesses = new ArrayAccesses(compiled.arrayUses());
        this.roots = new Root[compiled.slots().size()];
        for (int slot = 0; slot < roots.length; slot++) {
            roots[slot] = Root.of(compiled.slots().get(slot), this);
        }
    }

    public TypePlan of(Class<?> type) {
        TypePlan plan = byClass.get(type);
        if (plan != null) {
            return plan;
        }
        if (type.isArray()) {
            of(type.getComponentType());
        }
        // This may load classes, which is the user's code, so it holds no lock.
        plan = new TypePlan(type, ids.assign(type), classCount.getAndIncrement(), kernel, accesses);
        return add(type, plan, TypeRow.of(type, plan, kernel, ids));
    }

    /** The classes that launches have met, and that some call has no code for. Most never meet those of {@code Object}. */
    public List<Class<?>> typesThatLackCode() {
        List<CompiledKernel.ClosedType> sets = new ArrayList<>(kernel.compiled().openTypes());
        sets.addAll(kernel.compiled().closedTypes());
        sets.removeIf(set -> kernel.types().load(set.base()) == Object.class);
        List<Class<?>> lacking = new ArrayList<>();
        for (TypePlan plan : byId) {
            Class<?> type = plan == null ? null : plan.type();
            if (type != null && plan.isOutside(sets, type, kernel)) {
                lacking.add(type);
            }
        }
        return lacking;
    }

    /** Returns null for a class that no launch has met. */
    public TypePlan known(Class<?> type) {
        return byClass.get(type);
    }

    /** The plan for an id that came from {@link #of}. */
    public TypePlan withId(int id) {
        return byId[id];
    }

    /** Takes any number. */
    public TypePlan withIdOrNull(int id) {
        TypePlan[] plans = byId;
        return id > 0 && id < plans.length ? plans[id] : null;
    }

    /** The plan for an id that was read from the device. */
    public TypePlan reported(int id) {
        TypePlan plan = withIdOrNull(id);
        if (plan == null || plan.type() == null) {
            throw new DeviceException("The kernel " + kernel.compiled().name()
                    + " made an object of a class that cannot be loaded here (type id " + id + ")");
        }
        return plan;
    }

    private synchronized TypePlan add(Class<?> type, TypePlan plan, TypeRow row) {
        if (byClass.get(type) == null) {
            TypePlan[] plans = plan.id < byId.length ? byId : Arrays.copyOf(byId, 2 * plan.id);
            plans[plan.id] = plan;
            byId = plans;
            typeTable.add(plan, row);
        }
        return byClass.putIfAbsent(type, plan);
    }
}
