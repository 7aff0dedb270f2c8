package dev.sassafras.internal.link;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.WeakIdentityMap;
import dev.sassafras.internal.fused.Fused;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.spi.Carrier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** Finds the kernel that serves a launch: a stored one if that fits, and else one that is compiled now. */
public final class KernelFinder {
    /** Then by the operation, for one subject; for several, by the names of the operation and of them all; or by a form. */
    private static final WeakIdentityMap<Class<?>, Map<Object, Choice>> BY_FIRST_SUBJECT = new WeakIdentityMap<>();

    /** The kernel in use for some subjects. */
    private static final class Choice {
        private final ReentrantLock lock = new ReentrantLock();
        private volatile LinkedKernel kernel;
        /** The types that it was compiled for, in a request's words; null for a stored kernel. */
        private Set<String> types;
        /** The names of the classes that it was compiled from as the JVM runs them. */
        private Set<String> running = Set.of();
        /** Its count of redefinitions when it was last compiled, or that was tried. */
        private long compiledAt;

        private synchronized LinkedKernel adopt(LinkedKernel stored) {
            return kernel != null ? kernel : (kernel = stored);
        }

        private void note(Request request) {
            types = request.types;
            running = request.running;
            compiledAt = kernel.redefinitions();
        }

        /** Whether compiling would give the same again. */
        private boolean hasTried(Request request) {
            return types != null
                    && types.containsAll(request.types)
                    && running.containsAll(request.running)
                    && compiledAt == kernel.redefinitions();
        }
    }

    private KernelFinder() {}

    public static boolean hasCompiler() {
        return CompilerProcess.isAvailable();
    }

    /** The kernel is {@linkplain LinkedKernel#prepare prepared}. */
    public static LinkedKernel find(Launch launch) {
        Choice choice = choiceFor(launch);
        while (true) {
            LinkedKernel kernel = choice.kernel;
            try {
                if (kernel == null) {
                    kernel = choice.adopt(StoredKernels.find(Subjects.of(launch)));
                }
                kernel.requireCompanions(launch);
                kernel.prepare();
                return kernel;
            } catch (UnfitKernel refusal) {
                mend(launch, kernel, refusal);
            }
        }
    }

    /**
     * Makes {@link #find} give a better kernel than the one that was refused, which may be null.
     *
     * @throws DeviceException the refusal, if there is no compiler or compiling would not help
     */
    public static void mend(Launch launch, LinkedKernel refused, UnfitKernel refusal) {
        if (!CompilerProcess.isAvailable()) {
            throw refusal.unmended();
        }
        Choice choice = choiceFor(launch);
        try {
            choice.lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Deadline.interrupted();
        }
        try {
            if (choice.kernel != refused) {
                return;
            }
            Request request = new Request(launch, refusal);
            if (!request.isPossible() || choice.hasTried(request)) {
                throw refusal.unmended();
            }
            if (choice.types != null) {
                request.types.addAll(choice.types);
            }
            request.running.addAll(choice.running);
            compile(choice, request, refusal);
        } finally {
            choice.lock.unlock();
        }
    }

    private static void compile(Choice choice, Request request, UnfitKernel refusal) {
        try {
            choice.kernel = LaunchCompiler.kernelFor(request);
        } catch (DeviceException failure) {
            if (refusal.unlikeTheirFiles.isEmpty() || Thread.currentThread().isInterrupted()) {
                throw failure;
            }
            // An agent's code seldom suits a device, and what is wrong with it is no help to the user.
            choice.note(request);
            DeviceException plain = refusal.unmended();
            plain.addSuppressed(failure);
            throw plain;
        }
        choice.note(request);
    }

    private static Choice choiceFor(Launch launch) {
        if (launch.kernel() instanceof Fused fused) {
            return choiceFor(fused.caller, Form.keyOf(fused, new ArrayList<>(List.of(launch.operation()))));
        }
        boolean isPlain = !(launch instanceof Loop.Jobs || launch.kernel() instanceof Carrier);
        Subjects subjects = isPlain ? null : Subjects.of(launch);
        Class<?> first = isPlain ? launch.kernel().getClass() : subjects.first();
        return choiceFor(first, isPlain || subjects.classes().size() == 1 ? launch.operation() : subjects.names());
    }

    private static Choice choiceFor(Class<?> first, Object key) {
        Map<Object, Choice> choices = BY_FIRST_SUBJECT.get(first);
        if (choices == null) {
            choices = BY_FIRST_SUBJECT.putIfAbsent(first, new ConcurrentHashMap<>());
        }
        if (!choices.containsKey(key)) {
            choices.putIfAbsent(key, new Choice());
        }
        return choices.get(key);
    }
}
