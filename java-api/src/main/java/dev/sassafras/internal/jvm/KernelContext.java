package dev.sassafras.internal.jvm;

/** Which index a Java thread is running for the {@code jvm} device. */
public final class KernelContext implements AutoCloseable {
    /** Those of the program's own threads, which run kernels only under a static initialiser. */
    private static final ThreadLocal<KernelContext> BORROWED = new ThreadLocal<>();

    int index;
    /** Null unless it runs a thread of a grid. */
    GridThread inGrid;

    private final KernelContext outer = current();
    private final ClassLoader outerLoader = Thread.currentThread().getContextClassLoader();

    private KernelContext() {}

    /** It is this thread's until it is closed. */
    static KernelContext open(ClassLoader contextLoader) {
        KernelContext context = new KernelContext();
        install(context, contextLoader);
        return context;
    }

    /** Null outside a kernel. */
    public static KernelContext current() {
        return Thread.currentThread() instanceof KernelThread thread ? thread.context : BORROWED.get();
    }

    public static int currentIndex() {
        KernelContext context = current();
        if (context == null) {
            throw new IllegalStateException("Gpu.threadId() was called outside a kernel");
        }
        return context.index;
    }

    @Override
    public void close() {
        install(outer, outerLoader);
    }

    private static void install(KernelContext context, ClassLoader contextLoader) {
        if (Thread.currentThread() instanceof KernelThread thread) {
            thread.context = context;
            thread.setContextClassLoader(contextLoader);
        } else {
            BORROWED.set(context);
        }
    }
}
