package dev.sassafras.internal.footprint;

import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.Footprint;
import dev.sassafras.internal.jni.Footprint.RangeTerm;
import java.util.List;

/**
 * The values that a launch's index and its kernel's counters can take. A launch is cut into <i>rows</i>: those of a
 * rectangle, or else single indices.
 */
public final class IndexSpace {
    /** Within this, a loop's variable cannot wrap. */
    private static final Span SAFE = new Span(-1 << 30, 1 << 30);

    private final Footprint footprint;
    private final long[] parameters;
    private final int rowVariable;
    /** Null for a counter that means nothing in this launch. */
    private final Span[] whole;

    /** The parameters are the footprint's. */
    public IndexSpace(Footprint footprint, long[] parameters, int width, int height, boolean isPlane) {
        this.footprint = footprint;
        this.parameters = parameters;
        this.rowVariable = isPlane ? 1 : 0;
        this.whole = new Span[Abi.FIRST_COUNTER + footprint.counters().size()];
        whole[0] = new Span(0, width);
        whole[1] = new Span(0, height);
        for (int variable = Abi.FIRST_COUNTER; variable < whole.length; variable++) {
            Footprint.Counter counter = footprint.counters().get(variable - Abi.FIRST_COUNTER);
            Span values = new Span(0, Formulas.evaluate(counter.span(), parameters));
            boolean isSafe = counter.limit() == null || SAFE.contains(values) && isWithin(counter.limit(), SAFE);
            whole[variable] = isSafe && !values.isEmpty() ? values : null;
        }
    }

    public Span rows() {
        return whole[rowVariable];
    }

    /** Whether every index is certain to succeed, and all together take at most so many instructions. */
    public boolean isAssured(double maxWork) {
        return assuredWork() * whole[0].length() * whole[1].length() <= maxWork;
    }

    /** At most how many instructions an index takes; infinite unless every index is certain to succeed. */
    public double assuredWork() {
        Footprint.Assurance assurance = footprint.assurance();
        if (assurance == null) {
            return Double.POSITIVE_INFINITY;
        }
        for (int parameter : assurance.nonzero()) {
            if (parameters[parameter] == 0) {
                return Double.POSITIVE_INFINITY;
            }
        }
        for (Footprint.BoundsCheck check : assurance.bounds()) {
            Span valid = new Span(0, valuesOf(check.length()).first());
            if (!valid.contains(valuesOf(check.range()))
                    && (check.index() == null || !isWithin(check.index(), valid))) {
                return Double.POSITIVE_INFINITY;
            }
        }
        double work = assurance.instructions();
        for (List<RangeTerm> loop : assurance.loops()) {
            Span counts = valuesOf(loop);
            work *= counts.end() > SAFE.end() ? Double.POSITIVE_INFINITY : Math.max(1, counts.end() - 1);
        }
        return work;
    }

    /** Returns null if it may be any number. */
    Sum evaluate(Footprint.Affine affine) {
        if (affine == null) {
            return null;
        }
        // Even where its factor is 0: the loop may not run at all.
        for (Footprint.Stride stride : affine.strides()) {
            if (whole[stride.variable()] == null) {
                return null;
            }
        }
        Sum sum = sum(affine);
        return sum.over(whole) == null ? null : sum;
    }

    Span[] box(Span rows) {
        Span[] box = whole.clone();
        box[rowVariable] = rows;
        return box;
    }

    long stepBetweenRows(Sum sum) {
        return sum.factors()[rowVariable];
    }

    private Sum sum(Footprint.Affine affine) {
        long[] factors = new long[whole.length];
        for (Footprint.Stride stride : affine.strides()) {
            factors[stride.variable()] = Formulas.evaluate(stride.factor(), parameters);
        }
        return new Sum(Formulas.evaluate(affine.base(), parameters), factors);
    }

    private boolean isWithin(Footprint.Affine affine, Span allowed) {
        Span values = sum(affine).over(whole);
        return values != null && allowed.contains(values);
    }

    private Span valuesOf(List<RangeTerm> range) {
        return Ranges.evaluate(range, parameters, whole);
    }
}
