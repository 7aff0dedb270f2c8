// Jars: commons-csv commons-io commons-codec
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads a line by its header, and writes one. */
public class CommonsCsv {

    public static void main(String[] args) throws Exception {
        CSVFormat format =
                CSVFormat.DEFAULT.builder().setHeader("id", "name", "price").get();
        Trial.onDevice("parse", i -> {
            try (CSVParser parser = CSVParser.parse(i + ",\"Smith, \"\"J\"\"\"," + i + ".25", format)) {
                CSVRecord row = parser.getRecords().get(0);
                return row.get("name") + Double.parseDouble(row.get("price"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        Trial.onDevice("format", i -> CSVFormat.RFC4180.format(i, "a,b", i / 4.0));
    }
}
