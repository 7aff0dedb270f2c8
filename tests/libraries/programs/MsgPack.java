// Jars: msgpack-core
import java.io.IOException;
import java.io.UncheckedIOException;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;

/** Packs and unpacks values. Its buffers use {@code Unsafe}. */
public class MsgPack {

    public static void main(String[] args) throws Exception {
        Trial.onDevice("values", i -> {
            try (MessageBufferPacker packer = MessagePack.newDefaultBufferPacker()) {
                packer.packArrayHeader(2).packInt(i * 999).packString("row" + i);
                return MessagePack.newDefaultUnpacker(packer.toByteArray())
                        .unpackValue()
                        .toJson();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
