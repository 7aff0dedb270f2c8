package dev.sassafras.internal.columns;

import dev.sassafras.internal.columns.Descriptions.Fields;
import dev.sassafras.internal.commit.Maker;
import dev.sassafras.internal.host.FieldLoops;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.types.FieldPlan;
import dev.sassafras.internal.types.TypePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A group that travels as a column for each field. */
final class Instances extends Group {
    /** The fields whose changes are stored. */
    private final List<Written> written = new ArrayList<>();

    /** A primitive field's old values are a column, and a reference's the objects. One that is not read has neither. */
    private static final class Written {
        final Member field;
        final long before;
        final Object[] oldTargets;
        long after;
        Object[] targets;

        Written(Member field, long before, Object[] oldTargets) {
            this.field = field;
            this.before = before;
            this.oldTargets = oldTargets;
        }
    }

    Instances(Batch batch, TypePlan type, Object[] objects, Passage passage) {
        super(batch, type, objects, (long) objects.length * type.bytes, passage);
    }

    @Override
    long address(int place) {
        return address + (long) place * type.bytes;
    }

    @Override
    int placeAt(long target) {
        return (target - address) % type.bytes == 0 ? (int) ((target - address) / type.bytes) : -1;
    }

    @Override
    void gather(Batch batch, int depth) {
        FieldPlan plan = type.fields;
        gatherHeaders(batch);
        long[] columns = new long[plan.primitives.length];
        for (int k = 0; k < columns.length; k++) {
            columns[k] = batch.column(fields(plan.primitives[k].deviceOffset()), plan.primitives[k].width());
            noteIfWritten(plan.primitives[k], columns[k], null);
        }
        for (int first = 0; first < objects.length; first += FieldLoops.BLOCK) {
            for (int k = 0; k < columns.length; k++) {
                FieldLoops.gather(
                        objects,
                        first,
                        Math.min(objects.length, first + FieldLoops.BLOCK),
                        plan.primitives[k],
                        columns[k]);
            }
        }
        for (Member field : plan.all) {
            int followed = plan.followedAt(field.deviceOffset());
            if (followed >= 0) {
                Object[] targets = FieldLoops.follow(objects, field);
                boolean isText = type.type() == String.class;
                batch.refer(fields(field.deviceOffset()), targets, plan.followedAccess[followed], isText, depth + 1);
                noteIfWritten(field, 0, targets);
            } else if (field.isReference()) {
                // A clone has it too, and the collector would follow it there.
                batch.up.addSeries(fields(field.deviceOffset()), noteIfWritten(field, 0, null) ? Abi.UNSENT : 0, 0);
            }
        }
    }

    @Override
    String stepTo(int place, Object target) {
        for (Member field : type.fields.followed) {
            if (Raw.getReference(objects[place], field.hostOffset()) == target) {
                return "." + field.name();
            }
        }
        return null;
    }

    @Override
    void describeChanges(Descriptions down, Slabs staging) {
        for (Written each : written) {
            each.after = staging.take((long) objects.length * each.field.width());
            down.add(fields(each.field.deviceOffset()), each.field.width(), each.after);
        }
    }

    @Override
    void prepare(Maker maker) {
        for (Written each : written) {
            each.targets = each.field.isReference() ? new Object[objects.length] : null;
            for (int i = 0; each.targets != null && i < objects.length; i++) {
                long target = Raw.getLong(null, each.after + (long) i * Long.BYTES);
                each.targets[i] = target == Abi.UNSENT ? this : maker.resolve(target);
            }
        }
    }

    @Override
    void store() {
        for (int first = 0; first < objects.length; first += FieldLoops.BLOCK) {
            for (Written each : written) {
                store(each, first, Math.min(objects.length, first + FieldLoops.BLOCK));
            }
        }
    }

    private void store(Written each, int first, int end) {
        if (each.targets == null) {
            FieldLoops.storeChanged(objects, first, end, each.field, each.before, each.after);
            return;
        }
        for (int i = first; i < end; i++) {
            // The group itself stands for a reference that was neither sent nor written.
            if (each.targets[i] != (each.oldTargets == null ? this : each.oldTargets[i])) {
                Raw.putReference(objects[i], each.field.hostOffset(), each.targets[i]);
            }
        }
    }

    private void gatherHeaders(Batch batch) {
        if (type.isIdentityObserved) {
            long column = batch.column(fields(Abi.HEADER_TYPE), Long.BYTES);
            for (int i = 0; i < objects.length; i++) {
                Raw.putLong(null, column + (long) i * Long.BYTES, header(i));
            }
        } else {
            batch.up.addSeries(fields(Abi.HEADER_TYPE), type.id, 0);
        }
        batch.up.addSeries(fields(Abi.HEADER_LOCK_OWNER), 0, 0);
    }

    /** What a kernel stores only as a cache stays on the device. */
    private boolean noteIfWritten(Member field, long before, Object[] oldTargets) {
        return type.fields.changes
                && Arrays.asList(type.fields.written).contains(field)
                && written.add(new Written(field, before, oldTargets));
    }

    private Fields fields(int offset) {
        return new Fields(address + offset, type.bytes, objects.length);
    }
}
