import dev.sassafras.Device;
import dev.sassafras.IndexFunction;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Buffers, their views, and the streams and readers over memory. */
public class Buffers {
    static Object views(int i) {
        ByteBuffer buffer = ByteBuffer.allocate(96).order(i % 2 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        buffer.put((byte) i).putShort((short) -i).putChar('x').putInt(i * 99991).putLong(-77L * i);
        buffer.putFloat(i / 3f).putDouble(i / 7.0);
        buffer.asIntBuffer().put(new int[] {1, -2, 3, i, 5, 6, 7, 8});
        buffer.put(3 + i % 5, buffer, 5, 20);
        ByteBuffer slice = buffer.slice(i, 64).order(buffer.order());
        long[] longs = new long[8];
        slice.asLongBuffer().get(longs);
        int difference = LongBuffer.wrap(longs)
                .mismatch(slice.slice(8, 48).order(ByteOrder.nativeOrder()).asLongBuffer());
        IntBuffer copy = IntBuffer.allocate(16).put(slice.asIntBuffer());
        String text = Arrays.toString(longs) + difference + " " + copy.flip().hashCode() + " " + slice.getShort(3)
                + slice.asCharBuffer().get(2) + buffer.compareTo(slice)
                + LongBuffer.wrap(longs).equals(slice.asLongBuffer());
        try {
            return text + slice.getInt(3 * i - 3) + slice.position(50 + i).getLong();
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            return text + e;
        }
    }

    static Object streams(int i) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(bytes);
            out.writeLong(-i);
            out.writeShort(i);
            out.writeFloat(i / 3f);
            out.writeUTF("\u20ac" + i);
            Charset charset = i % 3 == 0 ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8;
            try (PrintWriter writer = new PrintWriter(new BufferedWriter(new OutputStreamWriter(out, charset)))) {
                writer.println("caf\u00e9 \ud83d\ude00" + i);
            }
            bytes.write(0xc3);
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(new ByteArrayInputStream(bytes.toByteArray())));
            String head =
                    in.readLong() + " " + in.readShort() + " " + Float.floatToIntBits(in.readFloat()) + in.readUTF();
            BufferedReader reader = new BufferedReader(new InputStreamReader(in, charset));
            return head + reader.readLine() + reader.readLine() + reader.readLine();
        } catch (IOException e) {
            return e.toString();
        }
    }

    static void square(Device device, ByteBuffer buffer) {
        device.forEach(4, i -> buffer.putInt(4 * i, buffer.getInt(4 * i) + i * i));
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            compare(device, "views", 12, i -> views(i));
            compare(device, "streams", 6, i -> streams(i));
            ByteBuffer shared = ByteBuffer.allocate(20).position(3).slice();
            square(device, shared);
            System.out.println(Arrays.toString(shared.array()));
            ByteBuffer direct = ByteBuffer.allocateDirect(16);
            square(device, direct);
            IntBuffer squares = direct.asIntBuffer();
            System.out.println(device.map(4, i -> squares.get(i)));
        }
    }

    static void compare(Device device, String label, int count, IndexFunction<Object> function) {
        List<Object> found = device.map(count, function);
        int same = 0;
        for (int i = 0; i < count; i++) {
            Object expected = function.apply(i);
            if (expected.equals(found.get(i))) same++;
            else System.out.println(expected + " is not " + found.get(i));
        }
        System.out.println(label + ": " + same + " of " + count);
    }
}
