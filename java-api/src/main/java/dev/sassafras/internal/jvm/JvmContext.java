package dev.sassafras.internal.jvm;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.context.GridPlace;
import dev.sassafras.internal.context.KernelContext;

/** It is its thread's until it is closed. */
final class JvmContext extends KernelContext {
    /** Null unless it runs a thread of a grid. */
    GridThread inGrid;

    private final Thread thread = Thread.currentThread();
    private final Object inheritable;
    private final ThreadLocals.Maps outerLocals;

    /** What indices inherit from the thread that launches them, as new threads would. */
    record Parent(ClassLoader contextLoader, Object inheritable) {
        static Parent current() {
            return new Parent(Thread.currentThread().getContextClassLoader(), ThreadLocals.inheritable());
        }
    }

    JvmContext(Parent parent) {
        super(parent.contextLoader);
        this.inheritable = parent.inheritable;
        this.outerLocals = ThreadLocals.exchange(thread, ThreadLocals.inherit(inheritable));
        reinstall();
    }

    /** Each index is a new thread, as on the other devices: it sees no {@code ThreadLocal} that another has set. */
    void begin(int next) {
        index = next;
        if (ThreadLocals.hasMoreThan(thread, OWN_LOCALS)) {
            ThreadLocals.end(thread, ThreadLocals.inherit(inheritable));
            reinstall();
        }
    }

    @Override
    public void close() {
        ThreadLocals.end(thread, outerLocals);
        super.close();
    }

    @Override
    protected GridPlace inGrid(String method) {
        if (inGrid == null) {
            throw new DeviceException(
                    "dev.sassafras." + method + " works only under Device.launch, where you choose the grid");
        }
        return inGrid;
    }
}
