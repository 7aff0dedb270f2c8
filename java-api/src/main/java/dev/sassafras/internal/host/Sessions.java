package dev.sassafras.internal.host;

import dev.sassafras.internal.Deputy;
import dev.sassafras.internal.Throwables;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;

/** The sessions of some arenas, which cannot be closed until they are released. For one thread at a time. */
public final class Sessions {
    /** This and the next two are the values of a view's {@code $refusal}. */
    public static final int OPEN = 0;

    public static final int CLOSED = 1;
    public static final int CONFINED_ELSEWHERE = 2;

    static final boolean ARE_SUPPORTED = Runtime.version().feature() >= 22;

    private final List<Object> held = new ArrayList<>();

    /** Returns whether the launching thread may use the session, which may be null. It stays open if so. */
    public int acquire(Object session) {
        if (session == null || !held.isEmpty() && held.get(held.size() - 1) == session) {
            return OPEN;
        }
        Thread owner = ownerOf(session);
        if (owner != null && owner != Deputy.launchingThread()) {
            return CONFINED_ELSEWHERE;
        }
        try {
            if (owner != null && owner != Thread.currentThread()) {
                // Only the owner could close it, and that is waiting for this thread.
                return (boolean) Jdk.IS_ALIVE.invoke(session) ? OPEN : CLOSED;
            }
            Jdk.ACQUIRE.invoke(session);
        } catch (IllegalStateException closed) {
            return CLOSED;
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
        held.add(session);
        return OPEN;
    }

    /** Any thread may call this. */
    public void release() {
        try {
            while (!held.isEmpty()) {
                Jdk.RELEASE.invoke(held.remove(held.size() - 1));
            }
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    /** Returns null for null, and for one that is not confined. */
    public static Thread ownerOf(Object session) {
        return session == null ? null : (Thread) Raw.getReference(session, Jdk.OWNER);
    }

    /** Whether the object is a session that no other thread may use. */
    public static boolean isConfinedToThisThread(Object object) {
        return ARE_SUPPORTED && Jdk.TYPE.isInstance(object) && ownerOf(object) == Thread.currentThread();
    }

    /** What the JDK throws for an access that is refused so. */
    public static RuntimeException exception(int refusal) {
        try {
            return (RuntimeException) (refusal == CLOSED ? Jdk.ALREADY_CLOSED : Jdk.WRONG_THREAD).invoke();
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    private static final class Jdk {
        static final Class<?> TYPE = Internals.jdkClass("jdk.internal.foreign.MemorySessionImpl");
        static final long OWNER = Raw.objectFieldOffset(TYPE, "owner");
        static final MethodHandle ACQUIRE = Internals.method("acquire0", TYPE);
        static final MethodHandle RELEASE = Internals.method("release0", TYPE);
        static final MethodHandle IS_ALIVE = Internals.method("isAlive", TYPE);
        static final MethodHandle ALREADY_CLOSED = Internals.method("alreadyClosed", TYPE);
        static final MethodHandle WRONG_THREAD = Internals.method("wrongThread", TYPE);
    }
}
