// Jars: log4j-api log4j-core
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Calls whose level is off, as all below {@code ERROR} are by default. */
public class Log4j {
    private static final Logger LOG = LogManager.getLogger("pricer");

    public static void main(String[] args) throws Exception {
        Trial.onDevice("level off", i -> {
            LOG.debug("row {}", i);
            if (LOG.isTraceEnabled()) {
                LOG.trace("more");
            }
            return i * 1.5;
        });
    }
}
