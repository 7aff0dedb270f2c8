package dev.sassafras.internal.fused;

/** Leaves on the device which elements remain, and their numbers. Either place may be null. */
public final class Store extends Pass {
    private final Stage stages;
    private final int first;
    private final Column flags;
    private final Numbers numbers;

    /** It takes the elements from {@code first} on. */
    public Store(Stage stages, int first, Column flags, Numbers numbers) {
        this.stages = stages;
        this.first = first;
        this.flags = flags;
        this.numbers = numbers;
    }

    @Override
    void take(int index, Object item) {
        Cursor at = new Cursor(first + index, item);
        boolean isPresent = has(stages, at);
        if (flags != null) {
            flags.setFlag(index, isPresent);
        }
        if (numbers != null) {
            numbers.set(index, isPresent ? at.bits : 0);
        }
    }
}
