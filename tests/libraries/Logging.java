import dev.sassafras.Device;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One index logs a warning. */
public class Logging {
    private static final Logger LOG = LoggerFactory.getLogger("pricer");

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            System.out.println(device.map(6, i -> {
                if (i == 3) {
                    LOG.warn("odd row {}", i);
                }
                return i * 1.5;
            }));
        }
    }
}
