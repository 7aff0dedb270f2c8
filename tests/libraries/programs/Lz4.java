// Jars: lz4-java
import java.nio.charset.StandardCharsets;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;

/** Compresses and hashes blocks, by the implementations in plain Java. */
public class Lz4 {

    public static void main(String[] args) throws Exception {
        LZ4Factory factory = LZ4Factory.safeInstance();
        LZ4Compressor compressor = factory.fastCompressor();
        XXHash64 hash = XXHashFactory.safeInstance().hash64();
        Trial.onDevice("blocks", i -> {
            byte[] text = ("row " + i + ";").repeat(20).getBytes(StandardCharsets.UTF_8);
            byte[] packed = compressor.compress(text);
            byte[] unpacked = factory.safeDecompressor().decompress(packed, text.length);
            return packed.length + hash.hash(unpacked, 0, unpacked.length, 7);
        });
    }
}
