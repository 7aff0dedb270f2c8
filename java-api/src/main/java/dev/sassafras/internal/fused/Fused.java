package dev.sassafras.internal.fused;

/**
 * A kernel that is compiled for its <i>form</i>: its own class, and those of its <i>parts</i> in turn. A part is what a
 * final field of a class of this package, of a lambda or of one of the JDK's comparators holds, if the field's type is
 * {@link Stage}, {@link Recipe}, {@code Comparator} or an interface of {@code java.util.function}.
 */
public abstract class Fused {
    /** The class that ends the pipeline, whose image has the kernel. */
    public Class<?> caller;

    private Object[] items;
    private int round;
    private Throwable failure;
    private int failedIndex;

    protected Fused() {}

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
