// Jars: jackson-databind jackson-core jackson-annotations
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads a tree with the host's mapper. */
public class Jackson {

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        Trial.onDevice("readTree", i -> {
            try {
                return mapper.readTree("{\"id\":" + i + ",\"name\":\"n\",\"price\":" + i + ".25}")
                        .get("price")
                        .asDouble();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
