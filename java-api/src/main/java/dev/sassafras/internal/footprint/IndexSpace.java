package dev.sassafras.internal.footprint;

import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.Footprint;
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
            boolean isSafe = counter.limit() == null || SAFE.contains(values) && isWithin(counter.limit(), whole, SAFE);
            whole[variable] = isSafe && !values.isEmpty() ? values : null;
        }
    }

    public Span rows() {
        return whole[rowVariable];
    }

    /** Whether every index is certain to succeed, and all together take at most so many trips through loops. */
    public boolean isAssured(double maxTrips) {
        return assuredTrips() * whole[0].length() * whole[1].length() <= maxTrips;
    }

    /** At most how many instructions an index takes; infinite unless every index is certain to succeed. */
    public double assuredWork() {
        return assuredTrips()
                * (footprint.assurance() == null ? 1 : footprint.assurance().instructions());
    }

    private double assuredTrips() {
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
            Span[] box = passing(check.guards());
            Span valid = new Span(0, Formulas.evaluate(check.length(), parameters));
            if (!box[0].isEmpty() && !box[1].isEmpty() && !isWithin(check.index(), box, valid)) {
                return Double.POSITIVE_INFINITY;
            }
        }
        double trips = 1;
        for (int loop : assurance.loops()) {
            trips *= whole[loop] == null ? Double.POSITIVE_INFINITY : whole[loop].length();
        }
        return trips;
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

    private boolean isWithin(Footprint.Affine affine, Span[] box, Span allowed) {
        Span values = sum(affine).over(box);
        return values != null && allowed.contains(values);
    }

    private Span[] passing(List<Footprint.Guard> guards) {
        Span[] box = whole.clone();
        for (Footprint.Guard guard : guards) {
            long value = Formulas.evaluate(guard.value(), parameters);
            long first = box[guard.variable()].first();
            long end = box[guard.variable()].end();
            box[guard.variable()] = switch (guard.relation()) {
                case LESS -> new Span(first, Math.min(end, value));
                case AT_MOST -> new Span(first, Math.min(end, value + 1));
                case GREATER -> new Span(Math.max(first, value + 1), end);
                case AT_LEAST -> new Span(Math.max(first, value), end);
                case OTHER -> new Span(value == first ? first + 1 : first, value == end - 1 ? end - 1 : end);
            };
        }
        return box;
    }
}
