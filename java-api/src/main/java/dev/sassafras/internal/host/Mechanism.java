package dev.sassafras.internal.host;

/** The run time's shortcuts, which no result shows. The random tester fails unless its programs take each. */
public enum Mechanism {
    /** Objects travelled in columns, once for each reference to them. */
    COPIED_COLUMNS,
    /** Objects whose identity matters travelled in columns. */
    DISTINCT_COLUMNS,
    /** Some of those turned out to be reached twice. */
    REPEATS,
    /** What a kernel wrote to items came back in columns. */
    STORED_COLUMNS,
    RESULT_COLUMNS,

    /** A launch found its list's items on the device. */
    KEPT_LIST,
    /** A graph too large for a plan served another launch with no walk. */
    RETRACED,

    PLAN_FOUND,
    NOT_WAITING,
    /** Recorded launches ran as one chain. */
    CHAINED,
    /** An attempt counted, though some of its indices needed the JVM. */
    TRACELESS_TRAPS;

    private volatile boolean hasFired;

    /** Only the first call stores, so threads do not contend for it. */
    public void fire() {
        if (!hasFired) {
            hasFired = true;
        }
    }

    /** Whether it has fired since this was last asked. */
    public boolean takeFired() {
        boolean fired = hasFired;
        hasFired = false;
        return fired;
    }
}
