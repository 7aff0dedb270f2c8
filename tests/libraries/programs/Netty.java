// Jars: netty-buffer netty-common
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;

/** Reads and writes buffers on the heap. */
public class Netty {

    public static void main(String[] args) throws Exception {
        Trial.onDevice("buffers", i -> {
            ByteBuf buffer = Unpooled.buffer(4).writeInt(i).writeLongLE(i * 77L);
            buffer.writeCharSequence("row" + i, StandardCharsets.UTF_8);
            return buffer.readInt() + ByteBufUtil.hexDump(buffer) + buffer.release();
        });
    }
}
