package org.trifort.rootbeer.runtime;

import java.util.List;

/** Gives {@link Context} the {@code getStats} that jars built for Rootbeer 1.1 call, beside that of 1.2. */
interface StatsHistory {
    List<StatsRow> getStats();
}
