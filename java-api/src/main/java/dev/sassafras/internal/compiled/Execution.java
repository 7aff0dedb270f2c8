package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.columns.Cargo;
import dev.sassafras.internal.events.Events.Phase;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.link.KernelFinder;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.link.UnfitKernel;
import dev.sassafras.internal.resident.KeptHeap;
import java.lang.ref.Reference;

/**
 * One launch of a compiled kernel, of any kind. Each attempt goes from a {@link Plan} through a {@link Run} to a {@link
 * Commit}, and ends in a {@link Verdict}. All that is done about one is done here.
 */
final class Execution {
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
            while ((verdict = attempt()) != Verdict.DONE) {
                if (verdict instanceof Verdict.Failed failed) {
                    throw Throwables.rethrow(failed.thrown());
                } else if (verdict instanceof Verdict.Shortage shortage) {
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
                    LinkedKernel refused = kernel;
                    end(false);
                    KernelFinder.mend(launch, refused, unfit.refusal());
                    requireWhole(unfit.refusal());
                }
            }
            return stopwatch.figures;
        } finally {
            end(verdict == Verdict.DONE);
            // The caches hold the kernel's classes weakly.
            Reference.reachabilityFence(launch);
        }
    }

    private Verdict attempt() {
        if (kernel == null) {
            kernel = KernelFinder.find(launch);
            isolation = new Isolation(kernel.compiled().name());
            stopwatch.begin(kernel.compiled().name());
        }
        try {
            if (plan == null) {
                stage(device.load(kernel));
            }
            Verdict shortage = run.attempt();
            return shortage != null ? shortage : new Commit(run, isolation).conclude();
        } catch (Conflict conflict) {
            return conflict;
        } catch (Cargo.Regather regather) {
            return new Verdict.Regather();
        } catch (UnfitKernel refusal) {
            return new Verdict.Unfit(refusal);
        }
    }

    private void stage(LoadedKernel loaded) {
        long numberSymbols = loaded.formatsNumbers ? NumberSymbols.ofDefaultLocale() : 0;
        stopwatch.enter(Phase.UPLOAD);
        KeptHeap kept = device.plans.kept.heap;
        if (launch.items() != null) {
            stopwatch.figures.bytesUploaded += kept.lists.keep(launch.items());
        }
        cargo = cargo != null ? cargo : new Cargo(launch, loaded.plan, loaded.cargoHistory);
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
