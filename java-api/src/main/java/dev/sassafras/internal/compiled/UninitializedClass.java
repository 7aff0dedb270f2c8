package dev.sassafras.internal.compiled;

import dev.sassafras.internal.host.Initialization;

/** Ends an attempt in which a thread came to a class that is not initialised yet. Users never see it. */
public final class UninitializedClass extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Class<?> type;

    UninitializedClass(Class<?> type) {
        super(null, null, false, false);
        this.type = type;
    }

    /** This runs the user's code, so the launch must hold nothing. It can then start again. */
    public void initialize() {
        Initialization.run(type);
    }
}
