import dev.sassafras.*;
import java.util.*;
import java.util.function.*;

/** Which method runs: overriding, interfaces, lambdas, type tests, and the statics that they use. */
public class Dispatch {
    interface Named {
        default int code() {
            return 1;
        }
    }

    interface Plain extends Named {}

    interface Fancy extends Named {
        @Override
        default int code() {
            return Named.super.code() + extra();
        }

        private int extra() {
            return 20;
        }
    }

    static class Animal implements Plain {
        final int early = legs();

        int legs() {
            return 4;
        }

        private int secret() {
            return 5;
        }

        int tell() {
            return secret() * 10 + legs();
        }

        Animal self() {
            return this;
        }
    }

    static class Bird extends Animal implements Fancy {
        int count = 2;

        @Override
        int legs() {
            return count;
        }

        int secret() {
            return 7;
        }
    }

    static class Hen extends Bird implements Plain {
        @Override
        Hen self() {
            count = 3;
            return this;
        }
    }

    static class Chick extends Hen {
        @Override
        int legs() {
            return super.legs() + 1;
        }

        @Override
        public int code() {
            return super.code() * 2;
        }
    }

    static class Doubler implements Function<Integer, Long> {
        @Override
        public Long apply(Integer v) {
            return v * 2L;
        }
    }

    sealed interface Term permits Constant, Sum, Sign {}

    record Constant(int value) implements Term {}

    record Sum(Term left, Term right) implements Term {}

    enum Sign implements Term {
        MINUS,
        ZERO,
        PLUS
    }

    record Sample(byte b, long l, double d, boolean z, Term term, int[] data) {}

    static class Outer {
        private int base;

        Outer(int base) {
            this.base = base;
        }

        class Inner {
            int next() {
                return ++base;
            }
        }

        IntSupplier counter(int step) {
            return new IntSupplier() {
                final Inner inner = new Inner();

                @Override
                public int getAsInt() {
                    return inner.next() * step;
                }
            };
        }
    }

    static class Starts {
        static int count;
    }

    static class Scale {
        static int factor = 3;

        static {
            Starts.count++;
        }
    }

    static class Squares extends Scale {
        static final int[] TABLE = new int[8];

        static {
            for (int k = 0; k < 8; k++) TABLE[k] = k * k * factor;
            Starts.count += 10;
        }
    }

    static long total = 5;
    static Animal favourite;

    static void show(String label, Object... values) {
        System.out.println(label + ": " + Arrays.deepToString(values));
    }

    static long widen(long v) {
        return v << 33;
    }

    static boolean even(int n) {
        return n == 0 || odd(n - 1);
    }

    static boolean odd(int n) {
        return n != 0 && even(n - 1);
    }

    static int evaluate(Term t) {
        if (t instanceof Sum s) return evaluate(s.left()) - 2 * evaluate(s.right());
        if (t instanceof Constant c) return c.value();
        return switch ((Sign) t) {
            case PLUS -> 1;
            case MINUS -> -1;
            case ZERO -> 0;
        };
    }

    static int kinds(Object o) {
        return (o instanceof Object[] ? 1 : 0)
                | (o instanceof Named[] ? 2 : 0)
                | (o instanceof Fancy[] ? 4 : 0)
                | (o instanceof Object[][] ? 8 : 0)
                | (o instanceof int[] ? 16 : 0)
                | (o instanceof Cloneable ? 32 : 0)
                | (o instanceof Cloneable[] ? 64 : 0)
                | (o instanceof Fancy ? 128 : 0);
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static boolean rejects(Function f, Object argument) {
        try {
            f.apply(argument);
            return false;
        } catch (ClassCastException e) {
            return true;
        }
    }

    static void methods(Device gpu) {
        List<Animal> zoo = List.of(new Animal(), new Bird(), new Hen(), new Chick());
        show("virtual and private", gpu.map(zoo, Animal::tell));
        show("default methods", gpu.map(zoo, a -> ((Plain) a).code()));
        show("covariant return", gpu.map(zoo, a -> a.self().legs()));
        show(
                "call from a constructor",
                gpu.map(List.of(0, 1, 2), k -> (k == 0 ? new Animal() : k == 1 ? new Hen() : new Chick()).early));
        int[] mixed = new int[4096];
        Animal[] animals = zoo.toArray(new Animal[0]);
        gpu.forEach(mixed.length, i -> mixed[i] = animals[i * i / 3 % 4].tell() + animals[i % 4].code() * i);
        show("neighbours call different methods", Arrays.hashCode(mixed));
        Function<Integer, Long> doubler = new Doubler();
        show("bridge", gpu.map(List.of(21), v -> doubler.apply(v)), gpu.map(List.of(1, 1L), v -> rejects(doubler, v)));
        List<Object> things = Arrays.asList(
                new int[1], new float[1], new int[1][], new Animal[0], new Hen[1], new Fancy[0][0], new Chick(), null);
        show("instanceof", gpu.map(things, Dispatch::kinds));
        show("array casts", gpu.map(things, o -> {
            try {
                return (Plain[]) o == null ? -1 : ((Plain[]) o).length;
            } catch (ClassCastException e) {
                return -2;
            }
        }));
    }

    static void lambdas(Device gpu) {
        long offset = 1L << 35;
        Bird bird = new Bird();
        IntUnaryOperator square = v -> v * v;
        List<IntUnaryOperator> steps = List.of(
                square, Math::negateExact, v -> (int) (v + offset >> 33) + bird.count, square.andThen(v -> v + 1));
        bird.count = 50;
        show("lambdas from the host", gpu.map(steps, f -> f.applyAsInt(9)));
        show("lambdas made on device", gpu.map(List.of(1, 2, 3), n -> {
            Function<Integer, IntUnaryOperator> adder = a -> b -> a * 100 + b + n;
            IntUnaryOperator f = IntUnaryOperator.identity();
            for (int k = 0; k < n; k++) f = f.compose(adder.apply(k));
            return f.applyAsInt(7);
        }));
        show(
                "method references",
                gpu.map(List.of(3), n -> {
                            Function<Integer, Long> widened = Dispatch::widen;
                            Supplier<Animal> make = Chick::new;
                            ToDoubleFunction<Animal> unbound = Animal::legs;
                            IntFunction<Hen[]> array = Hen[]::new;
                            Animal receiver = bird;
                            IntSupplier bound = receiver::legs;
                            receiver = make.get();
                            return new Object[] {
                                widened.apply(n),
                                unbound.applyAsDouble(receiver),
                                bound.getAsInt(),
                                kinds(array.apply(n))
                            };
                        })
                        .get(0));
        Outer outer = new Outer(10);
        List<IntSupplier> counters = gpu.map(List.of(outer, new Outer(20)), o -> {
            o.new Inner().next();
            return o.counter(3);
        });
        show("anonymous class on host", counters.get(0).getAsInt(), outer.base);
        show("anonymous class on device", gpu.map(counters, IntSupplier::getAsInt), outer.base);
    }

    static void recordsAndStatics(Device gpu) {
        Term chain = Sign.PLUS;
        for (int k = 0; k < 150; k++) chain = new Sum(chain, k % 2 == 0 ? new Constant(k) : Sign.values()[k % 3]);
        show("sealed types", gpu.map(List.of(chain, Sign.MINUS, new Sum(Sign.ZERO, Sign.PLUS)), Dispatch::evaluate));
        show("mutual recursion", gpu.map(List.of(0, 77, 180), Dispatch::even));
        int[] data = {1};
        List<Sample> samples = List.of(
                new Sample((byte) -1, -9, Double.NaN, true, new Constant(4), data),
                new Sample((byte) -1, -9, -0.0, true, new Constant(4), data),
                new Sample((byte) 0, 1L << 40, 0, false, null, null));
        show(
                "record equals",
                gpu.map(samples, s -> s.equals(new Sample(s.b, s.l, s.d + 0.0, s.z, new Constant(4), data))));
        show(
                "record hashCode",
                gpu.map(samples, Object::hashCode)
                        .equals(samples.stream().map(Sample::hashCode).toList()));
        show("static initialisers", gpu.map(List.of(2, 7), k -> Squares.TABLE[k] + Squares.factor), Starts.count);
        Scale.factor = 1000;
        Squares.TABLE[2] = -1;
        gpu.forEach(1, i -> {
            total += Squares.factor++ + Squares.TABLE[2];
            Squares.TABLE[3] = 0;
            favourite = new Hen();
        });
        show(
                "statics written",
                total,
                Scale.factor,
                Squares.TABLE,
                favourite.getClass().getSimpleName());
        show("initialised once", Starts.count, gpu.map(List.of(1), k -> favourite.code() + total));
    }

    public static void main(String[] args) {
        try (Device gpu = Device.open()) {
            methods(gpu);
            lambdas(gpu);
            recordsAndStatics(gpu);
        }
    }
}
