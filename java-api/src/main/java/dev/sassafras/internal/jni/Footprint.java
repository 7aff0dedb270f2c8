package dev.sassafras.internal.jni;

import dev.sassafras.internal.jni.BlockNeeds.Term;
import java.util.List;

/**
 * Which elements of the host's arrays each index touches. Formulas are in postfix order, over {@code parameters}.
 *
 * @param assurance null if the kernel may fail or run for long, whatever its parameters are
 * @param obstacle why its indices cannot run on several devices, whatever they write; or null
 * @param fetchesSubject whether the code fetches the kernel object, rather than only taking parameters from it
 */
public record Footprint(
        List<Parameter> parameters,
        List<Counter> counters,
        List<TrackedArray> arrays,
        Assurance assurance,
        String obstacle,
        boolean fetchesSubject) {
    /** A base plus multiples of variables. Wherever the exact sum is an {@code int}, it is the value. */
    public record Affine(List<Term> base, List<Stride> strides) {}

    /** The variables are 0 for {@code x}, 1 for {@code y}, and then the counters. */
    public record Stride(int variable, List<Term> factor) {}

    /** A variable that is at least 0 and less than its span. Only that of a loop has a limit. */
    public record Counter(List<Term> span, Affine limit) {}

    /** An array that is a parameter. Those with the same {@link ArrayUse} together list every access through it. */
    public record TrackedArray(int parameter, List<ElementAccess> accesses) {}

    /**
     * A read, a write, or an atomic update.
     *
     * @param index null if it may be any element
     * @param always every index that succeeds has written there, for every value of the counters
     */
    public record ElementAccess(Affine index, boolean reads, boolean writes, boolean always) {}

    /**
     * What makes it certain that every index succeeds.
     *
     * @param nonzero the parameters that must be neither null nor 0
     * @param loops the variable of each of its loops
     */
    public record Assurance(int[] nonzero, List<BoundsCheck> bounds, int[] loops) {}

    /** Only the indices that pass all its guards get there. */
    public record BoundsCheck(Affine index, List<Term> length, List<Guard> guards) {}

    /** Compares {@code x} or {@code y}, on the left, with a value. */
    public record Guard(int variable, Relation relation, List<Term> value) {}

    /** How a guard compares. */
    public enum Relation {
        LESS,
        AT_MOST,
        GREATER,
        AT_LEAST,
        OTHER
    }
}
