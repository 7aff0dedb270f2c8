package dev.sassafras.internal.footprint;

/** The numbers from {@code first} up to, but not including, {@code end}. */
public record Span(long first, long end) {
    public static final Span EMPTY = new Span(0, 0);

    public boolean isEmpty() {
        return end <= first;
    }

    public long length() {
        return Math.max(0, end - first);
    }

    boolean contains(Span other) {
        return other.isEmpty() || first <= other.first && other.end <= end;
    }

    Span hull(Span other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        return new Span(Math.min(first, other.first), Math.max(end, other.end));
    }

    Span within(Span other) {
        return new Span(Math.max(first, other.first), Math.min(end, other.end));
    }
}
