package dev.sassafras.internal.columns;

import dev.sassafras.internal.columns.Descriptions.Fields;
import dev.sassafras.internal.host.FieldLoops;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.TypePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Consecutive items, which one thread gathers: it sorts the targets of a column of references by class, packs the fields
 * of each {@link Group}, and does the same with the references among those. There are few enough to stay in the cache.
 */
final class Batch {
    /** These end cycles, and bound what is spent on copies of things that are shared. */
    private static final int MOST_DEPTH = 6;

    private static final int MOST_BYTES_AN_ITEM = 1024;

    /** A shorter column is not worth looking for shared targets in. */
    private static final int LEAST_PROBED = 64;

    private static final long WORDS = Raw.arrayBaseOffset(long[].class);

    final Gathering gathering;
    final Object[] items;
    final List<Group> groups = new ArrayList<>();
    final Descriptions up = new Descriptions();

    private long budget;

    /** @param first the address of the first item's element on the device */
    Batch(Gathering gathering, Object[] items, long first) {
        this.gathering = gathering;
        this.items = items;
        this.budget = (long) items.length * MOST_BYTES_AN_ITEM;
        refer(new Fields(first, Long.BYTES, items.length), items, gathering.rules.itemAccess, false, 0);
    }

    /** Adds a column, and returns where to put its values. */
    long column(Fields fields, int kind) {
        long values = gathering.staging.take((long) fields.length() * Math.min(kind, Long.BYTES));
        up.add(fields, kind, values);
        return values;
    }

    /** Makes the fields refer to the targets, and gathers those. */
    void refer(Fields fields, Object[] targets, int access, boolean isText, int depth) {
        Part only = FieldLoops.areOfOneClass(targets) ? new Part(targets[0].getClass(), access, isText, depth) : null;
        if (only != null
                && only.takesAll()
                && !mostlyRecur(targets)
                && only.gather(targets) instanceof Instances group) {
            up.addSeries(fields, group.address, group.type.bytes);
            return;
        }
        long[] words = place(targets, access, isText, depth);
        Raw.copyMemory(words, WORDS, null, column(fields, Abi.KIND_REFERENCES), (long) words.length * Long.BYTES);
    }

    /** Gathers the targets, and returns their values for a column of references. */
    long[] place(Object[] targets, int access, boolean isText, int depth) {
        long[] words = new long[targets.length];
        boolean recur = mostlyRecur(targets);
        Map<Class<?>, Part> parts = new LinkedHashMap<>();
        Part part = null;
        for (int i = 0; i < targets.length; i++) {
            Object target = targets[i];
            if (target == null) {
                continue;
            } else if (part == null || part.host != target.getClass()) {
                part = parts.get(target.getClass());
                if (part == null) {
                    part = new Part(target.getClass(), access, isText, depth);
                    parts.put(part.host, part);
                }
            }
            if (recur && gathering.shared.isRoomy() || !part.takes(target)) {
                words[i] = ~gathering.shared.number(target, part.access);
            } else {
                part.add(i);
            }
        }
        for (Part each : parts.values()) {
            each.gatherAdded(targets, words);
        }
        return words;
    }

    void store() {
        for (Group group : groups) {
            group.store();
        }
    }

    /** The way from the items to an object that is one, or that one of the first groups refers to; or null. */
    String pathTo(Object target, int firstItem, int groupsBefore) {
        for (int i = 0; i < items.length; i++) {
            if (items[i] == target) {
                return "[" + (firstItem + i) + "]";
            }
        }
        // A group comes after the one that refers to it.
        for (int number = 0; number < groupsBefore; number++) {
            Group group = groups.get(number);
            for (int i = 0; i < group.objects.length; i++) {
                String step = group.stepTo(i, target);
                String start = step == null ? null : pathTo(group.objects[i], firstItem, number);
                if (start != null) {
                    return start + step;
                }
            }
        }
        return null;
    }

    /** Whether two samples both stand in it again. Looking such targets up then costs less than copying them. */
    private static boolean mostlyRecur(Object[] targets) {
        return targets.length >= LEAST_PROBED && recurs(targets, 0) && recurs(targets, targets.length / 3);
    }

    private static boolean recurs(Object[] targets, int sample) {
        Object wanted = targets[sample];
        for (int i = sample + 1; wanted != null && i < targets.length; i++) {
            if (targets[i] == wanted) {
                return true;
            }
        }
        return false;
    }

    /** The targets of one class. */
    private final class Part {
        final Class<?> host;
        final int access;

        private final TypePlan type;
        private final ArrayAccesses.Access use;
        private final Passage passage;
        private final boolean hasExceptions;
        private final int depth;
        private int[] places = {};
        private int count;

        Part(Class<?> host, int access, boolean isText, int depth) {
            this.host = host;
            this.type = gathering.typeOf(host);
            this.access = type.hasElements() ? access : ArrayAccesses.NONE;
            this.use = gathering.plan.accesses.get(this.access);
            this.passage = depth > MOST_DEPTH ? Passage.SHARED : gathering.rules.of(type, access, isText);
            this.hasExceptions = gathering.hasExceptions(host, passage, isText);
            this.depth = depth;
        }

        boolean takesAll() {
            return passage != Passage.SHARED && !hasExceptions && !type.isArray();
        }

        boolean takes(Object target) {
            return passage != Passage.SHARED
                    && !(type.isArray() && SmallArrays.dataBytes(type, use, target) > SmallArrays.MOST_BYTES)
                    && !(hasExceptions && gathering.isExcepted(target));
        }

        void add(int place) {
            if (count == places.length) {
                places = Arrays.copyOf(places, 4 * count + 64);
            }
            places[count++] = place;
        }

        void gatherAdded(Object[] targets, long[] words) {
            Object[] objects = count == targets.length ? targets : new Object[count];
            for (int k = 0; objects != targets && k < count; k++) {
                objects[k] = targets[places[k]];
            }
            Group group = count == 0 ? null : gather(objects);
            for (int k = 0; k < count; k++) {
                words[places[k]] = group != null ? group.address(k) : ~gathering.shared.number(objects[k], access);
            }
        }

        /** Returns null if the budget does not allow it. */
        Group gather(Object[] objects) {
            int[] offsets = type.isArray() ? SmallArrays.offsetsOf(type, use, objects) : null;
            long bytes =
                    depth == 0 ? 0 : offsets != null ? offsets[objects.length] : (long) objects.length * type.bytes;
            if (bytes > budget) {
                return null;
            }
            budget -= bytes;
            Group group = offsets != null
                    ? new SmallArrays(Batch.this, type, objects, offsets, use, passage)
                    : new Instances(Batch.this, type, objects, passage);
            groups.add(group);
            group.gather(Batch.this, depth);
            return group;
        }
    }
}
