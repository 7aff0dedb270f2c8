package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.columns.Cargo;
import dev.sassafras.internal.events.Events.Phase;
import dev.sassafras.internal.fused.Fused;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.link.KernelFinder;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.link.Omissions;
import dev.sassafras.internal.link.UnfitKernel;
import dev.sassafras.internal.resident.KeptHeap;
import java.lang.ref.Reference;
import java.util.List;

/**
 * One launch of a compiled kernel, of any kind. Each attempt goes from a {@link Plan} through a {@link Run} to a {@link
 * Commit}, and ends in a {@link Verdict}. All that is done about one is done here.
 */
final class Execution {
    /** Code that no more than one index in so many comes to is left to the JVM. */
    private static final int RARE = 200;

    final Launch launch;
    final Deadline deadline;
    final Portion portion;
    final Stopwatch stopwatch = new Stopwatch();

    private final CompiledBackend device;
    /** Each of these is null until an attempt needs it, and again once the launch has given it up. */
    private LinkedKernel kernel;

    private Isolation isolation;
    private Cargo cargo;
    private Plan plan;
    private Run run;

    /** The last attempt's. */
    private LoadedKernel loaded;

    /** Null unless an index has needed the JVM, or is likely to. */
    HandBack handBack;

    Execution(CompiledBackend device, Launch launch, Deadline deadline, Portion portion) {
        this.device = device;
        this.launch = launch;
        this.deadline = deadline;
        this.portion = portion;
    }

    Measurements run() {
        Deadline.checkInterrupt();
        Verdict verdict = null;
        try {
            do {
                verdict = recoverFrom(attempt());
            } while (verdict == null);
        } finally {
            end(verdict == Verdict.DONE);
            // The caches hold the kernel's classes weakly.
            Reference.reachabilityFence(launch);
        }
        if (handBack != null) {
            Verdict.Failed failure = verdict instanceof Verdict.Failed failed ? failed : null;
            handBack.finish(loaded, failure, deadline.after(stopwatch.runningNanos), stopwatch.figures);
        }
        if (verdict instanceof Verdict.Failed failed) {
            if (launch.kernel() instanceof Fused fused) {
                fused.noteFailure(failed.thrown(), failed.index());
            }
            throw Throwables.rethrow(failed.thrown());
        }
        return stopwatch.figures;
    }

    /** Returns null if the device is to make another attempt. */
    private Verdict recoverFrom(Verdict verdict) {
        if (verdict instanceof Verdict.Shortage shortage) {
            run.relieve(shortage);
        } else if (verdict instanceof Verdict.Regather) {
            startAgain();
        } else if (verdict instanceof Conflict conflict) {
            startAgain();
            isolation.recoverFrom(conflict);
        } else if (verdict instanceof UninitializedClass needed) {
            startAgain();
            requireWhole(needed);
            stopwatch.enter(Phase.PREPARE);
            needed.initialize();
        } else if (verdict instanceof Verdict.Unfit unfit) {
            if (!mend(unfit.refusal())) {
                beginHandBack().takeAll(unfit.refusal());
            }
        } else if (verdict instanceof Verdict.Trapped trapped) {
            leaveOut(trapped);
        } else if (verdict instanceof Verdict.Indivisible indivisible) {
            startAgain();
            beginHandBack().takeAll(indivisible.cause());
        } else {
            return verdict;
        }
        return handBack != null && handBack.isWhole() ? Verdict.DONE : null;
    }

    private void leaveOut(Verdict.Trapped trapped) {
        boolean hasFailed = run.outcome.getInt(Abi.LAUNCH_FAILURE_KIND) != 0;
        UnfitKernel refusal = trapped.cause() instanceof UnfitKernel unfit
                ? unfit
                : Omissions.among(loaded.linked, commonCauses(trapped));
        if (trapped.findings() == null || refusal != null) {
            startAgain();
        }
        if (refusal != null && mend(refusal)) {
            return;
        }
        beginHandBack().add(trapped);
        if (!hasFailed && handBack.wantsWarming(trapped, loaded.handBacks)) {
            startAgain();
            handBack.warm(loaded, deadline.after(stopwatch.runningNanos));
        } else if (plan == null || handBack.isWhole() || plan.staged.isInPlace) {
            startAgain();
        } else if (trapped.findings().areTraceless()) {
            Mechanism.TRACELESS_TRAPS.fire();
            run.stands = true;
        } else {
            plan.kept.undo();
        }
    }

    /** Those that hand back enough of the launch to be worth a compilation. */
    private List<String> commonCauses(Verdict.Trapped trapped) {
        TrapNotes.Findings found = trapped.findings();
        if (found == null) {
            // The next attempt counts them, if the launch has parts.
            return launch instanceof Loop || launch instanceof Reduction
                    ? List.of()
                    : List.of(trapped.cause().getMessage());
        }
        long least = found.areAll() ? (launch.size() >> handBack.shift) / RARE : 0;
        return found.causes().keySet().stream()
                .filter(cause -> found.causes().get(cause) > least)
                .toList();
    }

    /** The launch as the device is to run it. */
    Launch onDevice() {
        return handBack != null ? handBack.inParts : launch;
    }

    /** Compiles a better kernel. Returns false if there is none, and the JVM may run what needs one. */
    private boolean mend(UnfitKernel refusal) {
        LinkedKernel refused = kernel;
        end(false);
        try {
            KernelFinder.mend(launch, refused, refusal);
        } catch (DeviceException unmended) {
            if (!refusal.isOfUnknownType()
                    || HandBack.isForbidden(launch, refused)
                    || Thread.currentThread().isInterrupted()) {
                throw unmended;
            }
            return false;
        }
        requireWhole(refusal);
        return true;
    }

    private HandBack beginHandBack() {
        // What the JVM has run could not be taken back.
        if (deadline.mayBeUnwanted()) {
            throw new NeedsJvm();
        }
        if (handBack == null) {
            handBack = new HandBack(device, launch);
            cargo = handBack.inParts == launch ? cargo : null;
        }
        return handBack;
    }

    private Verdict attempt() {
        if (kernel == null) {
            kernel = KernelFinder.find(launch);
            isolation = new Isolation(kernel.compiled().name());
            stopwatch.begin(kernel.compiled().name());
        }
        try {
            if (plan == null) {
                loaded = device.load(kernel);
                stage();
            }
            Verdict shortage = run.stands ? null : run.attempt();
            return shortage != null ? shortage : new Commit(run, isolation).conclude();
        } catch (Conflict conflict) {
            return conflict;
        } catch (Stalled stalled) {
            return new Verdict.Indivisible(new DeviceException(stalled.getMessage()));
        } catch (Cargo.Regather regather) {
            return new Verdict.Regather();
        } catch (UnfitKernel refusal) {
            return new Verdict.Unfit(refusal);
        }
    }

    private void stage() {
        if (loaded.handBacks.isExpected && !deadline.mayBeUnwanted() && !HandBack.isForbidden(launch, kernel)) {
            // That saves the attempt which only finds that some index needs the JVM.
            beginHandBack();
        }
        long numberSymbols = loaded.formatsNumbers ? NumberSymbols.ofDefaultLocale() : 0;
        stopwatch.enter(Phase.UPLOAD);
        KeptHeap kept = device.plans.kept.heap;
        if (launch.items() != null) {
            stopwatch.figures.bytesUploaded += kept.lists.keep(launch.items());
        }
        cargo = cargo != null ? cargo : new Cargo(onDevice(), loaded.plan, loaded.cargoHistory);
        try (LaunchResources early = device.plans.openResources()) {
            // Only the walk can show that no two devices' items lead to the same object.
            if (portion == Portion.WHOLE) {
                cargo.gather(early, kept);
            }
            plan = device.plans.take(cargo, loaded);
            plan.stage();
            plan.resources.adopt(early);
        }
        cargo.link(plan.staged);
        run = new Run(this, plan, cargo, isolation.isFirstAttempt(), numberSymbols);
    }

    /** Leaves no trace of the attempt, and holds nothing. The next one reads the host's objects afresh. */
    private void startAgain() {
        if (plan != null) {
            plan.kept.undo();
        }
        givePlanBack(false);
        isolation.release();
    }

    /** The parts of a split launch start again together. */
    private void requireWhole(RuntimeException reason) {
        if (!portion.isWhole()) {
            throw reason;
        }
    }

    private void end(boolean hasSucceeded) {
        try {
            givePlanBack(hasSucceeded);
        } finally {
            if (kernel != null) {
                kernel = null;
                cargo = null;
                isolation.release();
                stopwatch.end(device.name(), launch.size(), hasSucceeded);
            }
        }
    }

    private void givePlanBack(boolean hasSucceeded) {
        Plan taken = plan;
        plan = null;
        if (taken != null) {
            taken.giveBack(hasSucceeded);
        }
    }
}
