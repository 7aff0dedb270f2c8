// Jars: jackson-databind jackson-core jackson-annotations
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Binds a record and a bean, and writes one. */
public class JacksonRows {
    public record Trade(int id, String name, double price) {}

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        Trial.anywhere("read", i -> {
            try {
                return mapper.readValue("{\"id\":" + i + ",\"name\":\"n\",\"price\":" + i + ".25}", Trade.class);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        Trial.onDevice("write", i -> {
            try {
                return mapper.writeValueAsString(new Trade(i, "n", i / 4.0));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
