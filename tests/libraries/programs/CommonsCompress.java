// Jars: commons-compress commons-io commons-lang3 commons-codec
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.io.IOUtils;

/** Writes and reads a compressed stream. */
public class CommonsCompress {

    public static void main(String[] args) throws Exception {
        Trial.onDevice("frames", i -> {
            var packed = new ByteArrayOutputStream();
            var small = new FramedLZ4CompressorOutputStream.Parameters(FramedLZ4CompressorOutputStream.BlockSize.K64);
            try {
                try (var out = new FramedLZ4CompressorOutputStream(packed, small)) {
                    out.write(("row " + i).repeat(9).getBytes(StandardCharsets.UTF_8));
                }
                return packed.size()
                        + IOUtils.toString(
                                new FramedLZ4CompressorInputStream(new ByteArrayInputStream(packed.toByteArray())),
                                StandardCharsets.UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
