import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Shared;
import java.util.Arrays;

/** The program whose kernels are stored beside it. Between them they use each part of an image. */
public class Stored {
    record Point(int x, long y) {}

    static int offset = 10;

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            int[] values = {1, 2, 3, 4};
            device.forEach(values.length, i -> values[i] += offset);
            device.launch(Grid.blocks(1).threads(values.length), () -> {
                int[] tile = Shared.ints(values.length);
                tile[Gpu.threadIdxX()] = values[Gpu.threadId()];
                Gpu.barrier();
                values[Gpu.threadId()] = tile[tile.length - 1 - Gpu.threadIdxX()];
            });
            System.out.println(Arrays.toString(values));
            System.out.println(device.reduceInt(values.length, 0, i -> values[i], Integer::sum));
            System.out.println(device.map(2, i -> new Point(i, values[i])));
            try {
                device.forEach(9, i -> values[i] = 0);
            } catch (ArrayIndexOutOfBoundsException e) {
                System.out.println(e.getMessage() + " at line " + e.getStackTrace()[0].getLineNumber());
            }
        }
    }
}
