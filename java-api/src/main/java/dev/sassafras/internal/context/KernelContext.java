package dev.sassafras.internal.context;

/** Which index a Java thread is running for the {@code jvm} device. */
public abstract class KernelContext implements AutoCloseable {
    /** How many {@code ThreadLocal}s this package has. */
    protected static final int OWN_LOCALS = 2;

    private static final ThreadLocal<KernelContext> CURRENT = new ThreadLocal<>();

    public int index;

    private final KernelContext outer = current();
    private final ClassLoader outerLoader = Thread.currentThread().getContextClassLoader();

    @SuppressWarnings("this-escape") // Only this thread can see it.
    protected KernelContext(ClassLoader contextLoader) {
        install(this, contextLoader);
    }

    /** Throws unless it runs a thread of a grid, which the method of this name needs. */
    protected abstract GridPlace inGrid(String method);

    /** Null outside a kernel. */
    public static KernelContext current() {
        return CURRENT.get();
    }

    /** Takes the name of the method that needs it. */
    public static KernelContext current(String method) {
        KernelContext context = current();
        if (context == null) {
            throw new IllegalStateException(method + "() was called outside a kernel");
        }
        return context;
    }

    /** For a thread whose {@code ThreadLocal}s have been taken away. It then has {@link #OWN_LOCALS}. */
    protected final void reinstall() {
        CURRENT.set(this);
        TaskNode.RUNNING.set(null);
    }

    @Override
    public void close() {
        install(outer, outerLoader);
    }

    private static void install(KernelContext context, ClassLoader contextLoader) {
        CURRENT.set(context);
        // One of the program's own threads has it already, and may not let it be set.
        if (Thread.currentThread().getContextClassLoader() != contextLoader) {
            Thread.currentThread().setContextClassLoader(contextLoader);
        }
    }
}
