package dev.sassafras.internal.host;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.WeakIdentityMap;
import java.lang.invoke.VarHandle;

/** Whether a launch's threads may use a class, which they may if the launch's own thread could with no more ado. */
public final class Initialization {
    /** The classes whose initialisers have launched kernels that used them. */
    private static final WeakIdentityMap<Class<?>, Boolean> LAUNCHING = new WeakIdentityMap<>();

    private Initialization() {}

    /** It initialises nothing. Static fields that are read afterwards hold what the initialiser stored. */
    public static boolean isUsable(Class<?> type) {
        try {
            if (Raw.shouldBeInitialized(type)) {
                if (LAUNCHING.get(type) == null) {
                    return false;
                }
                // This returns at once in the initialiser's own thread, and waits in any other.
                run(type);
            }
        } catch (LinkageError failed) {
            return false;
        }
        VarHandle.acquireFence();
        return true;
    }

    /** Makes the class usable, or throws its initialiser's failure. */
    public static void run(Class<?> type) {
        try {
            Class.forName(type.getName(), true, type.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new DeviceException("The loader of " + type.getName() + " no longer finds it", e);
        }
        if (Raw.shouldBeInitialized(type)) {
            LAUNCHING.putIfAbsent(type, true);
        }
    }
}
