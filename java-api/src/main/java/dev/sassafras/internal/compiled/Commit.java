package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.EnteredMonitors;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.commit.Transaction;
import dev.sassafras.internal.commit.WriteBack;
import dev.sassafras.internal.events.Events.Phase;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.link.UnfitKernel;
import dev.sassafras.internal.stage.StagedGraph;

/** The end of an attempt that had all it needed. Only here does anything of it reach the host's objects. */
record Commit(Run run, Isolation isolation) {
    /** Stores the kernel's changes, or says why not. It may also throw a {@link Conflict}. */
    Verdict conclude() {
        run.stopwatch.enter(Phase.DOWNLOAD);
        Plan plan = run.plan;
        Measurements figures = run.stopwatch.figures;
        if (run.isTrapped()) {
            return new Verdict.Trapped(
                    Failures.ofTrap(run.outcome, arrivals(), plan.kernel, plan.variant),
                    run.notes == null ? null : run.notes.read(run.outcome));
        } else if (!run.outcome.hasSucceeded()) {
            return failure(run.outcome, arrivals());
        } else if (run.handBack != null && run.handBack.isLeftToCombiner()) {
            return new Verdict.Indivisible(null);
        } else if (run.isSilent) {
            awaitOthers();
        } else {
            figures.bytesDownloaded += store(run.outcome, arrivals());
        }
        plan.kept.commit();
        plan.kernel.recursesDeeply = plan.code().heapFrames();
        figures.bytesUploaded += run.arrays.bytesUploaded() + run.cargo.bytesUploaded() + plan.kept.bytesUploaded();
        figures.bytesDownloaded += plan.kept.bytesDownloaded();
        if (run.heap != null) {
            run.heap.complete(figures);
        }
        return Verdict.DONE;
    }

    private Arrivals arrivals() {
        return run.heap == null ? new Arrivals(run.staged, 0, 0) : run.heap.arrivals();
    }

    /** Returns how many bytes came down. */
    private long store(Outcome outcome, Arrivals arrivals) {
        StagedGraph staged = run.staged;
        Printed printed = new Printed(outcome, arrivals);
        run.passes.fetch(arrivals);
        run.cargo.prepare(arrivals);
        run.plan.kept.findRewiring(arrivals);
        WriteBack writeBack = WriteBack.prepare(outcome, arrivals, run.plan.kept.rewiring());
        // Another launch may be waiting for it, on a device that this one's other parts need.
        run.plan.resources.giveBackHeap();
        awaitOthers();
        if (staged.mayConflict()) {
            isolation.commit(writeBack.transaction(), new EnteredMonitors(staged).requireReleased());
        }
        if (staged.accumulates() && run.portion.isWhole()) {
            isolation.beforeAccumulating();
        }
        run.passes.finish(arrivals);
        run.cargo.store();
        long bytes = writeBack.store(run.arrays) + run.cargo.bytesDownloaded();
        isolation.release();
        printed.deliver();
        return bytes;
    }

    private void awaitOthers() {
        if (!run.portion.isWhole()) {
            run.stopwatch.charge();
            run.portion.awaitOthers();
            run.stopwatch.lap();
        }
    }

    /** One after which the launch may start again prints nothing. */
    private Verdict failure(Outcome outcome, Arrivals arrivals) {
        LoadedKernel kernel = run.plan.kernel;
        int kind = outcome.getInt(Abi.LAUNCH_FAILURE_KIND);
        ViewFailure ofView = ViewFailure.in(outcome, kernel, run.plan.variant);
        if (ofView != null
                && ofView.isOverflow()
                && run.plan.kept.canUndo()
                && !HandBack.isForbidden(run.launch, kernel.linked)) {
            return new Verdict.Indivisible((DeviceException) ofView.toException(run.staged.graph, arrivals));
        } else if (kind == Abi.FAILURE_UNINITIALIZED) {
            return UninitializedClass.orJvm(
                    run.launch,
                    kernel.linked,
                    kernel.plan.reported(outcome.getInt(Abi.LAUNCH_FAILURE_A)).type());
        } else if (kind != Abi.FAILURE_UNKNOWN_TYPE) {
            if (run.staged.mayConflict()) {
                // The walk may have met another thread's update halfway, and that alone have made the kernel fail.
                isolation.commit(Transaction.ofReads(run.staged, true), new EnteredMonitors(run.staged));
                isolation.release();
            }
            new Printed(outcome, arrivals).deliver();
        }
        Throwable thrown = Failures.toThrowable(outcome, arrivals, kernel, run.plan.variant);
        return thrown instanceof UnfitKernel refusal
                ? new Verdict.Unfit(refusal)
                : new Verdict.Failed(thrown, outcome.getInt(Abi.LAUNCH_FAILURE_INDEX));
    }
}
