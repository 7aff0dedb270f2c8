package dev.sassafras.tests.generator;

/**
 * Where a program of the sweep stores its results, and how they then come into {@code out}, the results of one index
 * after another's. {@code STORES} computes those of index {@code i}, and {@code READS} copies them.
 */
enum Memory {
    ARRAY("", "out[PRODUCERS * i + NUMBER]", """
            on.forEach(n, i -> {
            STORES});
            """),
    FIELD("static final class Holder {\nSTORED FIELDS;\n}\n", "own.vNUMBER", """
            Holder[] holders = new Holder[n];
            java.util.Arrays.setAll(holders, i -> new Holder());
            on.forEach(n, i -> {
            Holder own = holders[i];
            STORES});
            for (int i = 0; i < n; i++) {
            Holder own = holders[i];
            READS}
            """),
    VOLATILE_FIELD("static final class Holder {\nvolatile STORED FIELDS;\n}\n", FIELD.place, FIELD.launch),
    NEW_OBJECT(FIELD.members, FIELD.place, """
            Holder[] holders = new Holder[n];
            on.forEach(n, i -> {
            Holder own = holders[i] = new Holder();
            STORES});
            for (int i = 0; i < n; i++) {
            Holder own = holders[i];
            READS}
            """),
    NEW_ARRAY("", "own[NUMBER]", """
            STORED[][] rows = new STORED[n][];
            on.forEach(n, i -> {
            STORED[] own = rows[i] = new STORED[PRODUCERS];
            STORES});
            for (int i = 0; i < n; i++) System.arraycopy(rows[i], 0, out, PRODUCERS * i, PRODUCERS);
            """),
    /** An index that no compiler knows keeps the array out of registers. */
    PRIVATE_ARRAY("", "own[NUMBER]", """
            on.forEach(n, i -> {
            STORED[] own = new STORED[PRODUCERS];
            STORES for (int k = 0; k < PRODUCERS; k++) out[PRODUCERS * i + (k + i) % PRODUCERS] = own[(k + i) % PRODUCERS];
            });
            """),
    /** The volatile field makes the reads come from memory. */
    STATIC("static STORED FIELDS;\nstatic volatile int turns;\n", "vNUMBER", """
            on.forEach(1, only -> {
            for (int i = 0; i < n; i++) {
            STORES turns++;
            READS}
            });
            """),
    /** Each thread copies its neighbour's results. */
    SHARED("", "own[at + NUMBER]", """
            on.launch(Grid.blocks(n / 64).threads(64), () -> {
            int i = Gpu.threadId(), at = PRODUCERS * Gpu.threadIdxX(), next = PRODUCERS * (Gpu.threadIdxX() ^ 1);
            STORED[] own = Shared.STOREDs(64 * PRODUCERS);
            STORES Gpu.barrier();
            for (int k = 0; k < PRODUCERS; k++) out[PRODUCERS * (i ^ 1) + k] = own[next + k];
            }, () -> {
            STORED[] own = out;
            for (int i = 0, at = 0; i < n; i++, at += PRODUCERS) {
            STORES}
            });
            """);

    final String members;
    /** Of the result of the producer with this {@code NUMBER}. */
    final String place;

    final String launch;

    Memory(String members, String place, String launch) {
        this.members = members;
        this.place = place;
        this.launch = launch;
    }

    /** There are no shared arrays of 16-bit numbers. */
    boolean holds(String type) {
        return this != SHARED || !type.matches("short|char");
    }
}
