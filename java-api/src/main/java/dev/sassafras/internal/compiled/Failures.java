package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.CopyFailure;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.link.Omissions;
import dev.sassafras.internal.link.UnfitKernel;
import java.util.List;
import java.util.Objects;

/** Turns the failure in a launch block into what the JVM would have thrown. */
final class Failures {
    private Failures() {}

    static Throwable toThrowable(Outcome outcome, Arrivals arrivals, LoadedKernel kernel, int variant) {
        int kind = outcome.getInt(Abi.LAUNCH_FAILURE_KIND);
        long a = outcome.getLong(Abi.LAUNCH_FAILURE_A);
        int b = (int) outcome.getLong(Abi.LAUNCH_FAILURE_B);
        if (kind == Abi.FAILURE_THROWN) {
            return (Throwable) arrivals.complete(a);
        }
        ViewFailure ofView = ViewFailure.in(outcome, kernel, variant);
        Throwable failure = ofView != null
                ? ofView.toException(outcome.staged.graph, arrivals)
                : switch (kind) {
                    case Abi.FAILURE_NULL -> new NullPointerException();
                    case Abi.FAILURE_BOUNDS ->
                        new ArrayIndexOutOfBoundsException("Index " + (int) a + " out of bounds for length " + b);
                    case Abi.FAILURE_DIVISOR -> new ArithmeticException("/ by zero");
                    case Abi.FAILURE_ARRAY_SIZE -> new NegativeArraySizeException(Integer.toString((int) a));
                    case Abi.FAILURE_CAST ->
                        new ClassCastException(
                                "class " + kernel.plan.reported((int) a).type().getName() + " cannot be cast to class "
                                        + kernel.linked.types().name(b));
                    case Abi.FAILURE_STORE ->
                        new ArrayStoreException(
                                kernel.plan.reported((int) a).type().getName());
                    case Abi.FAILURE_ARRAY_COPY ->
                        CopyFailure.of(kernel.plan, a, outcome.getLong(Abi.LAUNCH_FAILURE_B));
                    case Abi.FAILURE_STACK_OVERFLOW -> new StackOverflowError();
                    case Abi.FAILURE_UNSUPPORTED, Abi.FAILURE_UNKNOWN_TYPE -> {
                        DeviceException lack = lackOfCode(kind, a, arrivals, kernel);
                        yield Objects.requireNonNullElse(
                                Omissions.among(kernel.linked, List.of(lack.getMessage())), lack);
                    }
                    default ->
                        throw new DeviceException(
                                "The kernel " + kernel.name() + " failed in a way unknown to this release: " + kind);
                };
        int site = outcome.getInt(Abi.LAUNCH_FAILURE_SITE);
        long path = outcome.getLong(Abi.LAUNCH_FAILURE_PATH);
        // The kernel never ran this exception's constructors, so no frame is dropped as being one of them.
        failure.setStackTrace(arrivals.traces().of(null, variant, site, path));
        return failure;
    }

    /** Why the first index was handed back, and where if the user may be told. */
    static DeviceException ofTrap(Outcome outcome, Arrivals arrivals, LoadedKernel kernel, int variant) {
        DeviceException cause =
                lackOfCode(outcome.getInt(Abi.LAUNCH_TRAP_KIND), outcome.getLong(Abi.LAUNCH_TRAP_A), arrivals, kernel);
        if (!kernel.handBacks.hasWarned.get() || cause instanceof UnfitKernel) {
            cause.setStackTrace(arrivals.traces()
                    .of(null, variant, outcome.getInt(Abi.LAUNCH_TRAP_SITE), outcome.getLong(Abi.LAUNCH_TRAP_PATH)));
        }
        return cause;
    }

    private static DeviceException lackOfCode(int kind, long a, Arrivals arrivals, LoadedKernel kernel) {
        return kind == Abi.FAILURE_UNKNOWN_TYPE
                ? arrivals.unknownType(a)
                : new DeviceException(kernel.linked.compiled().messages().get((int) a));
    }
}
