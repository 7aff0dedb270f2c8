package dev.sassafras.tests.generator;

/** The fixed classes that generated code uses. Each program has its own copy, so that its world stays small. */
final class Prelude {
    static final String OBJECTS = """
            record Pair(int left, double right) {
                Pair plus(Pair other) { return new Pair(left + other.left, right - other.right); }
            }
            record Span(Pair from, Pair to) {
                Pair end(boolean last) { return last ? to : from; }
            }
            static final class Cell implements AutoCloseable {
                int count;
                long total;
                double real;
                byte small;
                Cell next = this;
                Pair pair = new Pair(2, 0.5);
                int[] data = new int[8];
                Object note = 7;
                Cell() {}
                Cell(int count, Cell next) { this.count = count; this.next = next; }
                public void close() { total = total * 3 + 1; }
            }
            """;

    /** Takes the bodies of three methods. */
    static final String DISPATCH = """
            interface Operation {
                int apply(int x);
                default Operation then(Operation next) { return x -> next.apply(apply(x)); }
            }
            interface Shape {
                int area(int x);
                default int twice(int x) { return area(area(x)); }
            }
            record Square(int size) implements Shape {
                public int area(int x) { return #; }
            }
            static class Ring implements Shape {
                final int size;
                Ring(int size) { this.size = size; }
                public int area(int x) { return #; }
            }
            static final class Band extends Ring {
                Band(int size) { super(size + 1); }
                public int area(int x) { return super.area(x) ^ #; }
                public int twice(int x) { return size - x; }
            }
            enum Mark implements Shape {
                DOT;
                public int area(int x) { return x + ordinal(); }
            }
            """;

    static final String HANDLERS = """
            static final class Oops extends RuntimeException {
                final int code;
                Oops(int code) { super("oops"); this.code = code; }
            }
            static int code(RuntimeException e) {
                if (e instanceof Oops oops) return oops.code;
                return e instanceof ArithmeticException ? 3 : e instanceof IndexOutOfBoundsException ? 5 : 9;
            }
            """;

    private Prelude() {}
}
