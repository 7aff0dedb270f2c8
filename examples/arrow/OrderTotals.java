import dev.sassafras.Device;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;

/** Multiplies two of Arrow's columns into a third, in Arrow's own memory. A total is null if either factor is. */
public class OrderTotals {
    /** It does not keep the memory alive: the vector must stay open, and must not grow, while it is in use. */
    static ByteBuffer view(ArrowBuf buffer) {
        return buffer.nioBuffer(0, Math.toIntExact(buffer.capacity())).order(ByteOrder.LITTLE_ENDIAN);
    }

    static void multiply(Device device, IntVector units, Float8Vector prices, Float8Vector totals) {
        int rows = units.getValueCount();
        totals.allocateNew(rows);
        IntBuffer unit = view(units.getDataBuffer()).asIntBuffer();
        DoubleBuffer price = view(prices.getDataBuffer()).asDoubleBuffer();
        DoubleBuffer total = view(totals.getDataBuffer()).asDoubleBuffer();
        device.forEach(rows, i -> total.put(i, unit.get(i) * price.get(i)));

        // Each byte says which of eight rows are not null.
        ByteBuffer hasUnits = view(units.getValidityBuffer());
        ByteBuffer hasPrice = view(prices.getValidityBuffer());
        ByteBuffer hasTotal = view(totals.getValidityBuffer());
        device.forEach((rows + 7) / 8, i -> hasTotal.put(i, (byte) (hasUnits.get(i) & hasPrice.get(i))));
        totals.setValueCount(rows);
    }

    static double sum(Device device, Float8Vector column) {
        DoubleBuffer values = view(column.getDataBuffer()).asDoubleBuffer();
        ByteBuffer isValid = view(column.getValidityBuffer());
        return device.reduceDouble(
                column.getValueCount(),
                0,
                i -> (isValid.get(i / 8) >> i % 8 & 1) == 0 ? 0 : values.get(i),
                Double::sum);
    }

    public static void main(String[] args) {
        int rows = 1_000_000;
        try (BufferAllocator allocator = new RootAllocator();
                IntVector units = new IntVector("units", allocator);
                Float8Vector prices = new Float8Vector("price", allocator);
                Float8Vector totals = new Float8Vector("total", allocator);
                Device device = Device.open()) {
            for (int i = 0; i < rows; i++) {
                units.setSafe(i, i % 7);
                if (i % 5 != 0) {
                    prices.setSafe(i, i % 100 / 4.0);
                }
            }
            units.setValueCount(rows);
            prices.setValueCount(rows);

            multiply(device, units, prices, totals);
            System.out.println("rows 4 and 5: " + totals.getObject(4) + ", " + totals.getObject(5));
            System.out.println(totals.getNullCount() + " are null, and the rest come to " + sum(device, totals));
        }
    }
}
