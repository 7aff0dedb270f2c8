package dev.sassafras.tests.generator;

import static dev.sassafras.tests.generator.Code.statement;
import static dev.sassafras.tests.generator.Sort.BOOLEAN;
import static dev.sassafras.tests.generator.Sort.CELL;
import static dev.sassafras.tests.generator.Sort.INT;

import dev.sassafras.tests.generator.Scope.Role;
import dev.sassafras.tests.generator.Scope.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Makes statements that always end, and that javac takes to complete normally: every jump stands under an {@code if}.
 * Each method has a variable {@code hash}, into which values are folded so that a wrong one shows.
 */
final class Statements {
    private static final int DEEPEST_LOOPS = 2;

    private final Choices choices;
    private final Plan plan;
    private int remaining;

    Statements(Choices choices, Plan plan, int count) {
        this.choices = choices;
        this.plan = plan;
        this.remaining = count;
    }

    /** Spends all the statements. What it declares stays in the scope, for the code that follows. */
    Code body(Scope scope) {
        return statements(scope, Integer.MAX_VALUE, choices.between(1, 3));
    }

    private Code block(Scope outer) {
        return statements(outer.copy(), choices.between(1, 3), 0);
    }

    private Code statements(Scope scope, int most, int declarations) {
        int outerVariables = scope.variables.size();
        List<Code> statements = new ArrayList<>();
        for (int k = 0; k < declarations; k++) {
            statements.add(declaration(scope));
        }
        do {
            statements.add(--remaining > 0 && choices.percent(50) ? compound(scope) : simple(scope));
        } while (remaining > 0 && statements.size() < most);
        scope.variables
                .subList(outerVariables, scope.variables.size())
                .forEach(variable -> statements.add(observe(variable)));
        return Code.sequence(statements);
    }

    private static Code observe(Variable variable) {
        String value = switch (variable.sort()) {
            case FLOAT, DOUBLE -> "Double.doubleToLongBits(@)";
            case BOOLEAN -> "(@ ? 1 : 2)";
            case ARRAY -> "@[0] + @[7]";
            case CELL -> "@.count + @.total";
            case PAIR -> "@.left() + Double.doubleToLongBits(@.right())";
            case SHAPE -> "@.area(3)";
            case OPERATION -> "@.apply(3)";
            default -> "@";
        };
        return statement("hash = hash * 31 + " + value.replace("@", variable.name()) + ";");
    }

    private Expressions expressions(Scope scope) {
        return new Expressions(choices, plan, scope, choices.between(1, 3));
    }

    private Code value(Scope scope, Sort sort) {
        return expressions(scope).of(sort);
    }

    private Code number(Scope scope) {
        return value(scope, choices.oneOf(plan.numbers()));
    }

    private Code declaration(Scope scope) {
        Sort sort = choices.oneOf(plan.sorts());
        String name = choices.name('v');
        Code declaration = statement(sort.javaType + " " + name + " = #;", value(scope, sort))
                .declaring(name);
        // A lambda that could be reassigned to wrap itself would grow without bound.
        boolean assignable = sort != Sort.OPERATION && choices.percent(75);
        scope.variables.add(new Variable(name, sort, assignable ? Role.ASSIGNABLE : Role.CONSTANT));
        return declaration;
    }

    private Code simple(Scope scope) {
        Expressions expressions = expressions(scope);
        List<Variable> assignable = scope.variables.stream()
                .filter(variable -> variable.role() == Role.ASSIGNABLE)
                .toList();
        String array = expressions.arrayName();
        String update = choices.word("+= -= *=");
        return choices.menu()
                .add(3, () -> declaration(scope))
                .add(4, () -> statement("hash = hash * 31 + #;", value(scope, choices.percent(70) ? INT : Sort.LONG)))
                .addIf(!assignable.isEmpty(), 7, () -> assignment(scope, choices.oneOf(assignable)))
                .addIf(
                        scope.inKernel,
                        3,
                        () -> statement(
                                "# = (" + plan.elementType() + ") #;",
                                expressions.flatElement(),
                                value(scope, plan.elementSort())))
                .addIf(
                        scope.inKernel,
                        3,
                        () -> statement("# " + update + " #;", expressions.flatElement(), number(scope)))
                .addIf(
                        array != null,
                        5,
                        () -> statement(
                                "# " + choices.word("= += ^=") + " #;", expressions.element(array), value(scope, INT)))
                .addIf(
                        array != null,
                        1,
                        () -> statement(
                                "System.arraycopy(#, # & 3, " + array + ", # & 3, "
                                        + (expressions.takesRisk() ? "8" : "5") + ");",
                                value(scope, Sort.ARRAY),
                                value(scope, INT),
                                value(scope, INT)))
                .addIf(
                        plan.objects(),
                        3,
                        () -> statement(
                                "#." + choices.word("count total real small") + " " + update + " #;",
                                value(scope, CELL),
                                number(scope)))
                .addIf(plan.objects(), 3, () -> referenceStore(scope))
                .addIf(plan.isSingle(), 2, () -> statement("tally " + update + " #;", number(scope)))
                .addIf(
                        !scope.loops.isEmpty(),
                        4,
                        () -> statement(
                                "if (#) " + choices.word("break continue") + " " + choices.oneOf(scope.loops) + ";",
                                value(scope, BOOLEAN)))
                .add(
                        1,
                        () -> scope.result == null
                                ? statement("if (#) {\nout[i] = hash;\nreturn;\n}", rarely(scope))
                                : statement("if (#) return #;", value(scope, BOOLEAN), value(scope, scope.result)))
                .addIf(
                        plan.handlers() && expressions.takesRisk(),
                        12,
                        () -> statement("if (#) throw new Oops(#);", value(scope, BOOLEAN), value(scope, INT)))
                .pick();
    }

    private Code rarely(Scope scope) {
        return Code.of(BOOLEAN, "((i & 3) == 1 && #)", value(scope, BOOLEAN));
    }

    private Code assignment(Scope scope, Variable variable) {
        String operator = variable.sort().isNumber() ? choices.word("= += += -= *=") : "=";
        return statement(variable.name() + " " + operator + " #;", value(scope, variable.sort()));
    }

    private Code referenceStore(Scope scope) {
        return choices.menu()
                .add(2, () -> statement("#.next = #;", value(scope, CELL), value(scope, CELL)))
                .add(2, () -> statement("#.pair = #;", value(scope, CELL), value(scope, Sort.PAIR)))
                .add(
                        2,
                        () -> statement(
                                "#.note = #;",
                                value(scope, CELL),
                                value(scope, choices.oneOf(List.of(INT, CELL, Sort.PAIR)))))
                .addIf(
                        plan.rows(),
                        2,
                        () -> statement(
                                "#." + choices.word("data note") + " = #;",
                                value(scope, CELL),
                                value(scope, Sort.ARRAY)))
                .addIf(scope.inKernel, 1, () -> statement("cells[i] = #;", value(scope, CELL)))
                .pick();
    }

    private Code compound(Scope scope) {
        return choices.menu()
                .add(2, () -> statement("if (#) {\n#}", value(scope, BOOLEAN), block(scope)))
                .add(3, () -> statement("if (#) {\n#} else {\n#}", value(scope, BOOLEAN), block(scope), block(scope)))
                .add(
                        1,
                        () -> statement(
                                "switch (# & 7) {\ncase 0: case 3: {\n#}\ncase 1: {\n#break;\n}\ndefault: {\n#}\n}",
                                value(scope, INT),
                                block(scope),
                                block(scope),
                                block(scope)))
                .addIf(scope.loops.size() < DEEPEST_LOOPS, 9, () -> loop(scope))
                .addIf(plan.handlers(), 6, () -> handler(scope))
                .addIf(plan.objects(), 1, () -> statement("synchronized (#) {\n#}", value(scope, CELL), block(scope)))
                .pick();
    }

    private Code loop(Scope outer) {
        String label = choices.name('l');
        String k = choices.name('k');
        String array = expressions(outer).arrayName();
        Scope scope = outer.copy();
        scope.loops.add(label);
        Scope small = scope.with(k, INT, Role.SMALL_COUNTER);
        Scope free = scope.with(k, INT, Role.COUNTER);
        String start = label + ": for (int @ = ";
        BiFunction<String, List<Code>, Code> make =
                (template, parts) -> statement(template.replace("@", k), parts.toArray(Code[]::new));
        return choices.menu()
                .add(
                        8,
                        () -> make.apply(
                                start + choices.word("0 0 0 1 3") + "; @ " + choices.word("< < <=") + " #; "
                                        + choices.word("@++ @++ @++ @+=2 @+=3") + ") {\n#}",
                                List.of(bound(outer), block(small))))
                .add(
                        3,
                        () -> make.apply(
                                start + "#; @ " + choices.word("> >=") + " 0; " + choices.word("@-- @-- @-=3")
                                        + ") {\n#}",
                                List.of(bound(outer), block(small))))
                .add(
                        1,
                        () -> make.apply(
                                start + "1; @ != 8; " + choices.word("@++ @*=2") + ") {\n#}", List.of(block(small))))
                .add(
                        1,
                        () -> make.apply(
                                "int @ = -1;\n" + label + ": while (++@ < 8 && #) {\n#}",
                                List.of(value(small, BOOLEAN), block(small))))
                .add(
                        1,
                        () -> make.apply(
                                "int @ = 0;\n" + label + ": do {\n#} while (++@ < #);",
                                List.of(block(small), bound(outer))))
                .add(
                        1,
                        () -> make.apply(
                                start + "0x7fffffff - #; @ > 0; " + choices.word("@++ @+=2") + ") {\n#}",
                                List.of(bound(outer), block(free))))
                .add(
                        1,
                        () -> make.apply(
                                label + ": for (long @ = 0xfffffffdL; @ < 0xffffffffL + #; @++) {\n#}",
                                List.of(bound(outer), block(scope.with(k, Sort.LONG, Role.COUNTER)))))
                .addIf(
                        array != null,
                        3,
                        () -> make.apply(
                                start + "0; @ < " + array + ".length; @++) {\n" + array + "[@] += #;\n#}",
                                List.of(value(free, INT), block(free))))
                .addIf(
                        array != null,
                        1,
                        () -> make.apply(
                                label + ": for (int @ : #) {\n#}", List.of(value(outer, Sort.ARRAY), block(free))))
                // Its bound may lie far beyond the array, whose end then stops it with an exception.
                .addIf(
                        outer.inKernel && expressions(outer).takesRisk(),
                        12,
                        () -> make.apply(
                                start + "#; @ " + choices.word("< <=") + " #; @++) {\nhash += table[@];\n#}",
                                List.of(bound(outer), value(outer, INT), block(free))))
                .pick()
                .declaring(label, k);
    }

    /** From 0 to 7. */
    private Code bound(Scope scope) {
        return choices.menu()
                .add(2, () -> Code.of(Sort.FIXED, "(# & 7)", new Expressions(choices, plan, scope, 1).of(INT)))
                .add(2, () -> Code.of(Sort.FIXED, String.valueOf(choices.between(2, 7))))
                .addIf(scope.inKernel, 4, () -> Code.of(Sort.FIXED, "trips"))
                .pick();
    }

    private Code handler(Scope scope) {
        String caught = choices.name('e');
        String resource = choices.name('r');
        Scope guarded = scope.insideTry();
        String all = "catch (RuntimeException " + caught + ") {\nhash += code(" + caught + ");\n#}";
        String some = "catch ("
                + choices.oneOf(List.of(
                        "Oops",
                        "ArithmeticException",
                        "IndexOutOfBoundsException",
                        "Oops | NullPointerException | ClassCastException"))
                + " " + caught + ") {\n#}";
        return choices.menu()
                .add(3, () -> statement("try {\n#} " + all, block(guarded), block(scope)))
                .add(2, () -> statement("try {\n#} " + some + " " + all, block(guarded), block(scope), block(scope)))
                .add(
                        2,
                        () -> statement(
                                "try {\n#} " + all + " finally {\n#}", block(guarded), block(scope), block(scope)))
                .add(2, () -> statement("try {\n#} finally {\n#}", block(scope), block(scope)))
                .add(1, () -> statement("try {\n#} " + some, block(scope), block(scope)))
                .add(
                        1,
                        () -> statement(
                                "try {\n#} catch (RuntimeException " + caught + ") {\n#throw " + caught
                                        + ";\n} catch (Error " + caught + ") {\nhash++;\n}",
                                Code.of(Sort.FIXED, "#", block(scope)),
                                block(scope)))
                .addIf(
                        plan.objects(),
                        2,
                        () -> statement(
                                "try (Cell " + resource + " = #) {\n#} catch (RuntimeException " + caught
                                        + ") {\n#.note = " + caught + ";\n}",
                                value(scope, CELL),
                                block(guarded),
                                value(scope, CELL)))
                .pick()
                .declaring(caught, resource);
    }
}
