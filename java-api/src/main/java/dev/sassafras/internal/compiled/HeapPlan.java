package dev.sassafras.internal.compiled;

/**
 * The heap that an attempt asks for.
 *
 * @param arenaBytes the least room that each running index gets; or 0 if all run at once, and nothing is freed
 */
record HeapPlan(long bytes, long arenaBytes) {
    static HeapPlan uncollected(long bytes) {
        return new HeapPlan(bytes, 0);
    }

    boolean collects() {
        return arenaBytes != 0;
    }
}
