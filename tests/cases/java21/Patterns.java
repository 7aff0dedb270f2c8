import dev.sassafras.Device;
import java.util.Arrays;
import java.util.List;

/** Pattern switches: types, records, guards, null, enum constants under a sealed type, and constants among patterns. */
public class Patterns {
    sealed interface Term permits Number, Sum, Negation, Sign {}

    record Number(int value) implements Term {}

    record Sum(Term left, Term right) implements Term {}

    record Negation(Term term) implements Term {}

    enum Sign implements Term {
        MINUS,
        PLUS
    }

    record Faulty(int divisor) {
        @Override
        public int divisor() {
            return 10 / divisor;
        }
    }

    static int evaluate(Term term) {
        return switch (term) {
            case null -> -1000;
            case Number(int value) when value > 99 -> 99;
            case Number number -> number.value();
            case Sum(Number(var a), Number(var b)) when a == b -> 2 * a + 500;
            case Sum(Term left, Term right) -> evaluate(left) + evaluate(right);
            case Negation(Negation(Term inner)) -> evaluate(inner);
            case Negation(Term inner) -> -evaluate(inner);
            case Sign.MINUS -> -1;
            case Sign.PLUS -> 1;
        };
    }

    static int classify(Object object) {
        return switch (object) {
            case Integer i when i < 0 -> 1;
            case Integer i -> 2;
            case int[] array when array.length > 1 -> array[1];
            case Object[] array -> 4;
            case Sign sign ->
                switch (sign) {
                    case MINUS -> 5;
                    case Sign other when other.ordinal() > 5 -> 6;
                    case Sign other -> 7;
                };
            case null, default -> 8;
        };
    }

    static int constant(Integer number, String word) {
        int fromNumber = switch (number) {
            case 0, 1000 -> 1;
            case Integer odd when odd % 2 == 1 -> 2;
            default -> 3;
        };
        return 10 * fromNumber
                + switch (word) {
                    case "one" -> 1;
                    case String empty when empty.isEmpty() -> 2;
                    case String other -> 3;
                };
    }

    static int deconstruct(Object object) {
        try {
            return object instanceof Faulty(int quotient)
                    ? quotient
                    : switch (object) {
                        case Term term -> 1;
                        default -> 0;
                    };
        } catch (MatchException e) {
            return e.getCause() instanceof ArithmeticException ? -2 : -3;
        } catch (NullPointerException e) {
            return -4;
        }
    }

    public static void main(String[] args) {
        Term three = new Number(3);
        List<Term> terms = Arrays.asList(
                null,
                new Number(500),
                new Sum(three, three),
                new Sum(Sign.MINUS, new Negation(three)),
                new Negation(new Negation(Sign.PLUS)),
                new Sum(three, null));
        List<Object> things =
                Arrays.asList(-4, 4, new int[] {0, 33}, new int[0], new Term[0], Sign.MINUS, Sign.PLUS, "text", null);
        String[] words = {new String("one"), "", "two", "one"};
        try (Device gpu = Device.open()) {
            System.out.println("records: " + gpu.map(terms, Patterns::evaluate));
            System.out.println("made on the device: "
                    + gpu.map(4, i -> evaluate(new Sum(new Number(i), i < 3 ? new Number(2) : Sign.PLUS))));
            System.out.println("types: " + gpu.map(things, Patterns::classify));
            System.out.println("constants: " + gpu.map(4, i -> constant(i == 3 ? 1000 : i, words[i])));
            System.out.println("failures: "
                    + gpu.map(Arrays.<Object>asList(new Faulty(2), new Faulty(0), three, null), Patterns::deconstruct));
        }
    }
}
