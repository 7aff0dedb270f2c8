package dev.sassafras.tests;

import dev.sassafras.LaunchStats;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Isolated;

/** Lets a class's tests hand indices back to the JVM. All other tests forbid that. */
@Isolated("sets a system property")
public abstract class HandingBack {
    protected static final int N = 100_000;

    protected static final String STRICT = "sassafras.strict";

    private static final Logger LOG = Logger.getLogger("dev.sassafras");

    protected final List<LogRecord> warnings = new ArrayList<>();

    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord record) {
            warnings.add(record);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    protected void allow() {
        System.setProperty(STRICT, "false");
        LOG.addHandler(handler);
        LOG.setUseParentHandlers(false);
    }

    @AfterEach
    protected void forbid() {
        System.setProperty(STRICT, "true");
        LOG.removeHandler(handler);
        LOG.setUseParentHandlers(true);
    }

    /** Always 7. */
    protected static int fromHost() {
        return System.getProperty("no.such.property", "default").length();
    }

    public static long count(LaunchStats stats) {
        return stats.handedBack().values().stream().mapToLong(Long::longValue).sum();
    }
}
