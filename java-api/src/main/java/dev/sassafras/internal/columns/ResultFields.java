package dev.sassafras.internal.columns;

import dev.sassafras.internal.commit.Maker;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.FieldLoops;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.types.TypePlan;

/**
 * Results that come down as a column for each field, so that their headers and the kernel's garbage stay on the device.
 * That takes new objects of one class, which have no hash and refer to no other new ones.
 */
final class ResultFields {
    private final TypePlan type;
    private final Span rows;
    private final long expected;

    /** For each field. */
    private final long[] columns;

    /** @param buffer with room for {@link #bytes} */
    ResultFields(TypePlan type, Span rows, long buffer) {
        this.type = type;
        this.rows = rows;
        this.expected = buffer;
        this.columns = new long[type.fields.all.length];
        long next = buffer + Abi.EXPECT_BYTES;
        for (int k = 0; k < columns.length; k++) {
            columns[k] = next;
            next += columnBytes(type.fields.all[k], rows);
        }
    }

    static boolean mayTake(TypePlan type) {
        return type.kind == TypePlan.Kind.INSTANCE
                && type.fields.all.length > 0
                && type.returnRefusal == null
                && !Throwable.class.isAssignableFrom(type.type());
    }

    static long bytes(TypePlan type, Span rows) {
        long bytes = Abi.EXPECT_BYTES;
        for (Member field : type.fields.all) {
            bytes += columnBytes(field, rows);
        }
        return bytes;
    }

    /** Queues their coming, for the references from an address on, of which the first is that of row 0. */
    void fetch(LaunchMemory memory, Slabs staging, long references, Span heap, int batchRows) {
        Raw.putLong(null, expected + Abi.EXPECT_HEADER, type.id);
        Raw.putLong(null, expected + Abi.EXPECT_HEAP, heap.first());
        Raw.putLong(null, expected + Abi.EXPECT_HEAP_BYTES, heap.length());
        Raw.putLong(null, expected + Abi.EXPECT_UNMET, 0);
        Descriptions down = new Descriptions();
        for (long row = rows.first(); row < rows.end(); row += batchRows) {
            int length = (int) Math.min(batchRows, rows.end() - row);
            Descriptions.Fields some = new Descriptions.Fields(references + row * Long.BYTES, Long.BYTES, length);
            for (int k = 0; k < columns.length; k++) {
                Member field = type.fields.all[k];
                down.add(
                        some,
                        field.isReference() ? Abi.KIND_REFERENCES : field.width(),
                        at(k, row),
                        field.deviceOffset());
            }
        }
        memory.stream().downloadColumns(down.stage(staging), down.count(), expected);
    }

    /** Once they have come: whether all were such. */
    boolean areWhole() {
        return Raw.getLong(null, expected + Abi.EXPECT_UNMET) == 0;
    }

    Object[] make(int firstRow, int length, Maker maker) {
        Class<?> host = type.type();
        Object[] objects = new Object[length];
        for (int first = 0; first < length; first += FieldLoops.BLOCK) {
            int end = Math.min(length, first + FieldLoops.BLOCK);
            FieldLoops.allocate(objects, first, end, host);
            for (int k = 0; k < columns.length; k++) {
                Member field = type.fields.all[k];
                if (field.isReference()) {
                    refer(objects, first, end, field, at(k, firstRow), maker);
                } else {
                    FieldLoops.scatter(objects, first, end, field, at(k, firstRow));
                }
            }
        }
        return objects;
    }

    private static void refer(Object[] objects, int first, int end, Member field, long column, Maker maker) {
        for (int i = first; i < end; i++) {
            Raw.putReference(
                    objects[i], field.hostOffset(), maker.resolve(Raw.getLong(null, column + (long) i * Long.BYTES)));
        }
    }

    private long at(int column, long row) {
        return columns[column] + (row - rows.first()) * type.fields.all[column].width();
    }

    private static long columnBytes(Member field, Span rows) {
        return Layout.align(rows.length() * field.width(), Long.BYTES);
    }
}
