// Jars: slf4j-api logback-classic logback-core
import ch.qos.logback.classic.Level;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls whose level is off. */
public class Slf4j {
    private static final Logger LOG = LoggerFactory.getLogger("pricer");

    public static void main(String[] args) throws Exception {
        ((ch.qos.logback.classic.Logger) LOG).setLevel(Level.INFO);
        Trial.onDevice("level off", i -> {
            LOG.debug("row {}", i);
            return i * 1.5;
        });
    }
}
