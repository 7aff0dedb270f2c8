package dev.sassafras.internal.compiled;

import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.stage.StagedGraph;

/** Which rows of a launch one device runs. By default it runs them all. */
public interface Portion {
    Portion WHOLE = new Portion() {};

    /** Called once the objects have been walked, before any of the other methods. */
    default void begin(StagedGraph staged) {}

    default boolean isWhole() {
        return true;
    }

    /**
     * Returns the rows of the chunk with this number, or null if there is none. Those before it have succeeded. An
     * attempt that is repeated asks for the same chunks again. A reduction's rows are its terms.
     */
    default Span chunk(Launch launch, int number) {
        return number == 0 ? launch.rows() : null;
    }

    /** A reduction gives a result for each node of its tree that holds 2 to this power of terms. */
    default int nodeShift() {
        return Integer.SIZE - 1;
    }

    /** Called when nothing is left but to store into the host's objects. It throws if that must not happen. */
    default void awaitOthers() {}
}
