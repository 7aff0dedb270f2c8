package dev.sassafras.internal.jvm;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.context.GridPlace;
import dev.sassafras.internal.context.KernelContext;

/** It is its thread's until it is closed. */
final class JvmContext extends KernelContext {
    /** Null unless it runs a thread of a grid. */
    GridThread inGrid;

    JvmContext(ClassLoader contextLoader) {
        super(contextLoader);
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
