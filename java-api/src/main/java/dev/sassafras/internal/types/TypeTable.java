package dev.sassafras.internal.types;

import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.NativeDevice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * The table from which a kernel's code learns about a type id. It stays on the device, and is sent again only when the
 * kernel has met a new class. Ids that the kernel has not met have empty rows.
 *
 * <p>Rows grow upwards from its start, and their lists downwards. Nothing that was written ever changes, so it can be
 * sent over what a running launch reads. When it outgrows its block it takes one of twice the size, and leaves the old
 * one to such launches. Thread-safe.
 */
public final class TypeTable implements AutoCloseable {
    private final NativeDevice device;
    private final LongUnaryOperator allocator;
    private final int rowBytes;
    private final List<Long> blocks = new ArrayList<>();

    private ByteBuffer table = ByteBuffer.allocate(0);
    /** The offsets in {@link #table} of the row for id 0, and of the lowest list. */
    private int start;

    private int lowestList;
    private boolean needsBlock;
    /** 0 while the device lacks a row. */
    private volatile long address;

    /** {@code allocator} gives device memory, or throws. */
    TypeTable(NativeDevice device, LongUnaryOperator allocator, int rowBytes) {
        this.device = device;
        this.allocator = allocator;
        this.rowBytes = rowBytes;
    }

    /** The address of a table that has a row for every plan so far. If that must be sent, this waits for the stream. */
    public long address(DeviceStream stream) {
        long known = address;
        return known != 0 ? known : send(stream);
    }

    /** No launch may be using it. */
    @Override
    public synchronized void close() {
        for (long block : blocks) {
            device.free(block);
        }
        blocks.clear();
    }

    synchronized void add(TypePlan plan, TypeRow row) {
        int listBytes = (row.references().length + row.supertypesAndName().length) * Integer.BYTES;
        int rowsBytes = (plan.id + 1) * rowBytes;
        if (listBytes > lowestList || start + rowsBytes > table.capacity()) {
            grow(2 * (start + listBytes), 2 * Math.max(table.capacity() - start, rowsBytes));
        }
        int at = start + plan.id * rowBytes;
        table.putInt(at + Abi.ROW_NUMBER, plan.index + 1);
        table.putInt(at + Abi.ROW_SIZE, plan.bytes);
        table.putInt(at + Abi.ROW_COMPONENT, row.references().length > 0 ? addList(row.references()) : row.component());
        table.putInt(at + Abi.ROW_SUPERTYPES, addList(row.supertypesAndName()));
        table.putInt(at + Abi.ROW_CLASS, plan.classIndex);
        table.put(at + Abi.ROW_TESTS, row.tests());
        address = 0;
    }

    /** Returns its distance from the start. */
    private int addList(int[] items) {
        lowestList -= items.length * Integer.BYTES;
        for (int i = 0; i < items.length; i++) {
            table.putInt(lowestList + i * Integer.BYTES, items[i]);
        }
        return lowestList - start;
    }

    private void grow(int listsBytes, int rowsBytes) {
        int shift = listsBytes - start;
        table = ByteBuffer.allocate(listsBytes + rowsBytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(shift, table.array());
        start += shift;
        lowestList += shift;
        needsBlock = true;
    }

    private synchronized long send(DeviceStream stream) {
        if (address != 0 || table.capacity() == 0) {
            return address;
        }
        if (needsBlock) {
            blocks.add(allocator.applyAsLong(table.capacity()));
            needsBlock = false;
        }
        long block = blocks.get(blocks.size() - 1);
        long staging = device.allocateStaging(table.capacity());
        if (staging == 0) {
            throw new OutOfMemoryError("The host cannot spare " + table.capacity() + " bytes to send a kernel's types");
        }
        try {
            Raw.copyMemory(table.array(), Raw.arrayBaseOffset(byte[].class), null, staging, table.capacity());
            stream.upload(block, staging, table.capacity());
            // Launches on other streams take it to be there.
            stream.finish();
        } finally {
            device.freeStaging(staging);
        }
        address = block + start;
        return address;
    }
}
