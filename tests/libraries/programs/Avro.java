// Jars: avro jackson-databind jackson-core jackson-annotations slf4j-api commons-compress
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;

/** Reads generic records. */
public class Avro {

    public static void main(String[] args) throws Exception {
        var schema = SchemaBuilder.record("Row")
                .fields()
                .requiredInt("id")
                .requiredString("name")
                .endRecord();
        var reader = new GenericDatumReader<GenericRecord>(schema);
        Trial.anywhere("read", i -> {
            try {
                GenericRecord row = reader.read(
                        null, DecoderFactory.get().binaryDecoder(new byte[] {(byte) (i % 128), 4, 'a', 'b'}, null));
                return row.get("id") + "/" + row.get("name");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
