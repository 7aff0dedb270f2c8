package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.Initialization;
import dev.sassafras.internal.jni.Slot;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.link.LinkedKernel;

/** Ends an attempt in which a thread came to a class that is not initialised yet. Users never see it. */
public final class UninitializedClass extends RuntimeException implements Verdict {
    private static final long serialVersionUID = 1L;

    private final transient Class<?> type;

    private UninitializedClass(Class<?> type) {
        super(null, null, false, false);
        this.type = type;
    }

    /** The initialiser runs before the next attempt, which is too early if it shares a field with the kernel. */
    static Verdict orJvm(Launch launch, LinkedKernel kernel, Class<?> type) {
        for (Slot slot : kernel.compiled().slots()) {
            if (slot instanceof Slot.InitializedSlot flag
                    && flag.earlyStatic() != null
                    && kernel.types().load(flag.owner()) == type
                    && !Initialization.isUsable(type)) {
                var cause = new DeviceException(
                        "The kernel " + kernel.compiled().name() + " would initialise " + type.getName()
                                + " after it has used " + flag.earlyStatic()
                                + ", which the initialiser uses too. An initialiser cannot run in the middle of a kernel: first call the kernel's code once on the host");
                return HandBack.isForbidden(launch, kernel)
                        ? new Verdict.Failed(cause, 0)
                        : new Verdict.Indivisible(cause);
            }
        }
        return new UninitializedClass(type);
    }

    /** This runs the user's code, so the launch must hold nothing. It can then start again. */
    public void initialize() {
        Initialization.run(type);
    }
}
