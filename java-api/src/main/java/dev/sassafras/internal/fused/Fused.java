package dev.sassafras.internal.fused;

/**
 * A kernel that is compiled for its <i>form</i>: its own class, and those of its <i>parts</i> in turn. A part is what a
 * final field of a class of this package, of a lambda or of one of the JDK's comparators holds, if the field's type is
 * {@link Stage}, {@link Recipe}, {@code Comparator} or an interface of {@code java.util.function}.
 */
public abstract class Fused {
    /** The class that ends the pipeline, whose image has the kernel. */
    public Class<?> caller;

    /** Only the compiler sets it, for a form in which a stage may come after itself. */
    private boolean hasCycle;

    private Object[] items;
    private int round;
    private Throwable failure;
    private int failedIndex;

    protected Fused() {}

    /** Takes the cursor's element through the stages, and returns it if it is an object. */
    final Object pull(Stage last, Cursor at) {
        if (!hasCycle) {
            return last.pull(at);
        }
        // Recursion would cost a stack, and put the cursor on the heap.
        Object element = null;
        for (Stage done = null; done != last && at.isPresent; ) {
            Stage next = last;
            for (Stage before; (before = next.upstream()) != done; ) {
                next = before;
            }
            element = next.step(element, at);
            done = next;
        }
        return element;
    }

    /** As {@link #pull}, and returns whether the element is left. */
    final boolean has(Stage last, Cursor at) {
        pull(last, at);
        return at.isPresent;
    }

    /** Tells the Java methods what compiled code learns from its launch. */
    public final void beginRound(int number, Object[] all) {
        round = number;
        items = all;
    }

    /** Of several, the lowest index counts. */
    public final synchronized void noteFailure(Throwable thrown, int index) {
        if (failure == null || index < failedIndex) {
            failure = thrown;
            failedIndex = index;
        }
    }

    /** Null unless an index has failed. */
    public final synchronized Throwable failure() {
        return failure;
    }

    public final synchronized int failedIndex() {
        return failedIndex;
    }

    /** In a launch of several rounds, the one that is running. */
    public final int round() {
        return round;
    }

    /** In a launch of several rounds, any of its items. */
    public final Object item(int index) {
        return items[index];
    }
}
