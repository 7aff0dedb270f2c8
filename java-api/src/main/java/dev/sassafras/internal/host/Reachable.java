package dev.sassafras.internal.host;

import dev.sassafras.Device;
import dev.sassafras.Resident;
import dev.sassafras.internal.WeakIdentityMap;
import dev.sassafras.internal.jni.Classes;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Gives every object that unknown code could come by: from its arguments, and from any class's static
 * fields. What other threads work on is not among them, though a thread or an executor refers to it.
 */
public final class Reachable {
    private static final String OWN_PACKAGES = "dev.sassafras.internal.";
    private static final long REFERENT = Raw.objectFieldOffset(Reference.class, "referent");
    private static final WeakIdentityMap<Class<?>, long[]> INSTANCE_FIELDS = new WeakIdentityMap<>();
    private static final WeakIdentityMap<Class<?>, long[]> STATIC_FIELDS = new WeakIdentityMap<>();

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final ArrayDeque<Object> pending = new ArrayDeque<>();
    /** Arrays wait until nothing else is left, so that a search that ends early does not pay for a long one. */
    private final ArrayDeque<Iterator<Object>> arrays = new ArrayDeque<>();

    public Reachable(List<Object> arguments) {
        arguments.forEach(this::add);
    }

    public void addStaticFields() {
        for (Object linked : Classes.linked()) {
            addStaticFields((Class<?>) linked);
        }
    }

    public void addStaticFields(Class<?> type) {
        if (!type.getName().startsWith(OWN_PACKAGES)) {
            addFields(type, STATIC_FIELDS.get(type, owner -> offsets(owner, true)));
        }
    }

    /** Returns null at the end. */
    public Object next() {
        while (pending.isEmpty() && !arrays.isEmpty()) {
            if (arrays.peek().hasNext()) {
                add(arrays.peek().next());
            } else {
                arrays.remove();
            }
        }
        Object object = pending.poll();
        if (object instanceof Object[] array) {
            arrays.add(Arrays.asList(array).iterator());
        } else if (object != null) {
            addFields(object, INSTANCE_FIELDS.get(object.getClass(), Reachable::instanceOffsets));
        }
        return object;
    }

    private void addFields(Object base, long[] offsets) {
        for (long offset : offsets) {
            add(Raw.getReference(base, offset));
        }
    }

    private void add(Object object) {
        if (object != null && seen.add(object)) {
            pending.add(object);
        }
    }

    private static long[] instanceOffsets(Class<?> type) {
        boolean isOpaque =
                Stream.of(Class.class, ClassLoader.class, Thread.class, ThreadGroup.class, Device.class, Resident.class)
                                .anyMatch(opaque -> opaque.isAssignableFrom(type))
                        || type.getName().startsWith(OWN_PACKAGES)
                        || Executor.class.isAssignableFrom(type) && LoadedClasses.isOfJdk(type);
        boolean givesReferent =
                WeakReference.class.isAssignableFrom(type) || SoftReference.class.isAssignableFrom(type);
        LongStream declared = Stream.<Class<?>>iterate(type, owner -> owner != null && !isOpaque, Class::getSuperclass)
                .filter(owner -> owner != Reference.class)
                .flatMapToLong(owner -> LongStream.of(offsets(owner, false)));
        return (givesReferent ? LongStream.concat(declared, LongStream.of(REFERENT)) : declared).toArray();
    }

    private static long[] offsets(Class<?> owner, boolean areStatic) {
        return DeclaredField.of(owner, areStatic).stream()
                .filter(field -> DeclaredField.isReference(field.descriptor()))
                .mapToLong(DeclaredField::offset)
                .toArray();
    }
}
