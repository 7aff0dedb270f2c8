package dev.sassafras.tests.generator;

import static dev.sassafras.tests.generator.Sort.BOOLEAN;
import static dev.sassafras.tests.generator.Sort.CELL;
import static dev.sassafras.tests.generator.Sort.DOUBLE;
import static dev.sassafras.tests.generator.Sort.FLOAT;
import static dev.sassafras.tests.generator.Sort.INT;
import static dev.sassafras.tests.generator.Sort.LONG;
import static dev.sassafras.tests.generator.Sort.OPERATION;
import static dev.sassafras.tests.generator.Sort.PAIR;
import static dev.sassafras.tests.generator.Sort.SHAPE;

import dev.sassafras.tests.generator.Scope.Method;
import dev.sassafras.tests.generator.Scope.Role;
import java.util.ArrayList;
import java.util.List;

/** Makes expressions of exactly the asked type, each safe to use as an operand without more parentheses. */
final class Expressions {
    private final Choices choices;
    private final Plan plan;
    private final Scope scope;
    private final int depth;

    Expressions(Choices choices, Plan plan, Scope scope, int depth) {
        this.choices = choices;
        this.plan = plan;
        this.scope = scope;
        this.depth = depth;
    }

    Code of(Sort sort) {
        if (depth <= 0 || choices.percent(15)) {
            return leaf(sort);
        }
        List<Method> methods =
                scope.methods.stream().filter(method -> method.result() == sort).toList();
        Choices.Menu menu = choices.menu()
                .add(sort.isNumber() ? 2 : 3, () -> Code.of(sort, "(# ? # : #)", part(BOOLEAN), part(sort), part(sort)))
                .addIf(
                        !methods.isEmpty(),
                        6,
                        () -> call(choices.oneOf(methods), Code.of(Sort.FIXED, "# & 3", part(INT))));
        if (sort.isNumber()) {
            addArithmetic(menu, sort);
        }
        switch (sort) {
            case INT -> addInts(menu);
            case BOOLEAN -> addConditions(menu);
            case ARRAY -> addArrays(menu);
            case CELL, PAIR -> addObjects(menu, sort);
            case SHAPE, OPERATION -> addBehaviours(menu, sort);
            default -> {}
        }
        return menu.pick();
    }

    Code call(Method method, Code recursionBound) {
        List<Code> arguments = new ArrayList<>(List.of(recursionBound));
        method.parameters().forEach(sort -> arguments.add(part(sort)));
        return Code.of(
                method.result(),
                method.name() + "(#" + ", #".repeat(method.parameters().size()) + ")",
                arguments.toArray(Code[]::new));
    }

    /** Whether to write something that may well throw. */
    boolean takesRisk() {
        return choices.percent(scope.guarded ? 35 : plan.reckless() ? 20 : 0);
    }

    /** An array's name where there is one, since an index may name it again. */
    String arrayName() {
        List<String> names = scope.names(Sort.ARRAY);
        return names.isEmpty() ? null : choices.oneOf(names);
    }

    /** An element of an array that the thread owns whole. */
    Code element(String array) {
        return Code.of(Sort.FIXED, array + "[#]", index(array));
    }

    /** One of the thread's own elements of a flat array. */
    Code flatElement() {
        String array = choices.word("xs ys");
        if (plan.isSingle()) {
            return element(array);
        }
        return Code.of(Sort.FIXED, array + (plan.interleaved() ? "[# * n + i]" : "[i * 8 + #]"), smallIndex());
    }

    private Code part(Sort sort) {
        return new Expressions(choices, plan, scope, depth - 1).of(sort);
    }

    private Code leaf(Sort sort) {
        List<String> names = scope.names(sort);
        if (!names.isEmpty() && choices.percent(sort.isNumber() ? 70 : 90)) {
            return Code.of(sort, choices.oneOf(names));
        }
        return Code.of(
                sort,
                switch (sort) {
                    case INT ->
                        "(" + choices.word("0 1 2 3 5 7 8 -1 -2 31 32 33 255 -129 65536 46341 0x7fffffff 0x80000000")
                                + ")";
                    case LONG ->
                        "(" + choices.word("0L 1L -1L 3L 64L 0xffffffffL 0x100000001L Long.MAX_VALUE Long.MIN_VALUE")
                                + ")";
                    case FLOAT -> "(" + choices.word("0f -0f 1f 0.1f -2.5f 3f 7f 1e-40f 3e38f 16777217f") + ")";
                    case DOUBLE -> "(" + choices.word("0d -0d 1d 0.1 -2.5 3d 7d 1e-310 1e300 4e9 Double.NaN") + ")";
                    default -> sort.plainest;
                });
    }

    private Code smallIndex() {
        List<String> counters = scope.names(INT, Role.SMALL_COUNTER);
        return choices.menu()
                .add(2, () -> Code.of(Sort.FIXED, "(# & 7)", part(INT)))
                .add(1, () -> Code.of(Sort.FIXED, String.valueOf(choices.between(0, Plan.SHARE - 1))))
                .addIf(
                        !counters.isEmpty(),
                        3,
                        () -> Code.of(
                                Sort.FIXED, choices.oneOf(Wraps.BELOW_EIGHT).replace("@", choices.oneOf(counters))))
                .addIf(
                        !counters.isEmpty(),
                        8,
                        () -> Code.of(
                                Sort.FIXED, choices.word("@ @ @ (7-@) (@>>1)").replace("@", choices.oneOf(counters))))
                .pick();
    }

    private Code index(String array) {
        if (!takesRisk()) {
            return choices.percent(85)
                    ? smallIndex()
                    : Code.of(INT, "Math.floorMod(#, " + array + ".length)", part(INT));
        }
        List<String> counters = scope.names(INT, Role.COUNTER, Role.SMALL_COUNTER);
        return choices.menu()
                .add(1, () -> part(INT))
                .add(2, () -> Code.of(INT, "(# % 14)", part(INT)))
                .addIf(
                        !counters.isEmpty(),
                        8,
                        () -> Code.of(
                                INT,
                                "("
                                        + choices.word("@ @+1 @-1 @+5 2*@ 3*@-1 9-@ " + array
                                                        + ".length-@ @*0x40000000 @*@")
                                                .replace("@", choices.oneOf(counters))
                                        + ")"))
                .addIf(!counters.isEmpty(), 2, () -> Code.of(INT, "(" + choices.oneOf(counters) + " + #)", leaf(INT)))
                .pick();
    }

    private void addArithmetic(Choices.Menu menu, Sort sort) {
        String cast = "((" + sort.javaType + ") #)";
        List<String> assignable = scope.names(sort, Role.ASSIGNABLE);
        menu.add(8, () -> Code.of(sort, "(# " + choices.word("+ + - * *") + " #)", part(sort), part(sort)))
                .add(1, () -> Code.of(sort, choices.word("(-#) Math.abs(#)"), part(sort)))
                .add(1, () -> Code.of(sort, choices.word("Math.min Math.max") + "(#, #)", part(sort), part(sort)))
                .add(3, () -> Code.of(sort, cast, part(choices.oneOf(plan.numbers()))))
                .addIf(
                        plan.reals(),
                        3,
                        () -> choices.oneOf(Producers.bitCasts(sort)).of(this::part))
                .addIf(
                        plan.reals(),
                        2,
                        () -> choices.oneOf(Producers.arithmetic(sort)).of(this::part))
                .addIf(
                        !assignable.isEmpty(),
                        1,
                        () -> Code.of(sort, choices.word("(@++) (--@)").replace("@", choices.oneOf(assignable))))
                .addIf(scope.inKernel, sort == plan.elementSort() ? 7 : 1, () -> Code.of(sort, cast, flatElement()))
                .addIf(
                        plan.objects(),
                        2,
                        () -> Code.of(
                                sort,
                                "((" + sort.javaType + ") #." + choices.word("count total real small") + ")",
                                part(CELL)))
                .addIf(
                        plan.objects(),
                        2,
                        () -> Code.of(
                                sort,
                                "((" + sort.javaType + ") #." + choices.word("left() right()") + ")",
                                part(PAIR)));
        if (sort.isIntegral()) {
            menu.add(3, () -> Code.of(sort, "(# " + choices.word("& | ^") + " #)", part(sort), part(sort)))
                    .add(2, () -> Code.of(sort, "(# " + choices.word("<< >> >>>") + " #)", part(sort), part(INT)))
                    .add(
                            3,
                            () -> Code.of(
                                    sort,
                                    choices.oneOf(List.of("(# / #)", "(# % #)", "Math.floorMod(#, #)")),
                                    part(sort),
                                    divisor(sort)))
                    .addIf(
                            takesRisk(),
                            3,
                            () -> Code.of(
                                    sort,
                                    choices.word("Math.addExact Math.multiplyExact") + "(#, #)",
                                    part(sort),
                                    part(sort)));
        } else {
            menu.add(3, () -> Code.of(sort, "(# " + choices.word("/ / / %") + " #)", part(sort), part(sort)))
                    .add(
                            1,
                            () -> Code.of(
                                    sort,
                                    "((" + sort.javaType + ") Math." + choices.word("sqrt floor rint") + "(#))",
                                    part(choices.percent(50) ? FLOAT : DOUBLE)))
                    .add(1, () -> Code.of(sort, "Math.fma(#, #, #)", part(sort), part(sort), part(sort)));
        }
        if (sort == LONG) {
            menu.addIf(plan.isSingle(), 2, () -> Code.of(LONG, "tally"));
        }
    }

    private Code divisor(Sort sort) {
        if (takesRisk()) {
            return Code.of(sort, "(# % 5)", part(sort));
        }
        return choices.percent(50)
                ? Code.of(sort, "(# | 1)", part(sort))
                : Code.of(sort, choices.word("2 3 8 10 (-1) (-4)"));
    }

    private void addInts(Choices.Menu menu) {
        String array = arrayName();
        menu.add(1, () -> Code.of(INT, "((int) (" + choices.word("byte short char") + ") #)", part(INT)))
                .add(
                        1,
                        () -> Code.of(
                                INT,
                                "Long." + choices.word("bitCount numberOfLeadingZeros signum") + "(#)",
                                part(LONG)))
                .add(
                        1,
                        () -> Code.of(
                                INT,
                                "(switch (# & 7) { case 0, 5 -> #; case 2 -> #; default -> #; })",
                                part(INT),
                                part(INT),
                                part(INT),
                                part(INT)))
                .addIf(scope.inKernel, 4, () -> Code.of(INT, "#", element("table")))
                .addIf(array != null, 6, () -> Code.of(INT, "#", element(array)))
                .addIf(array != null, 1, () -> Code.of(INT, array + ".length"))
                .addIf(plan.objects(), 1, () -> Code.of(INT, "#.hashCode()", part(PAIR)))
                .addIf(plan.objects() && takesRisk(), 3, () -> Code.of(INT, "((int) (Integer) #.note)", part(CELL)))
                .addIf(
                        plan.dispatch(),
                        4,
                        () -> Code.of(INT, "#." + choices.word("area area twice") + "(#)", part(SHAPE), part(INT)))
                .addIf(plan.dispatch(), 4, () -> Code.of(INT, "#.apply(#)", part(OPERATION), part(INT)));
    }

    private void addConditions(Choices.Menu menu) {
        Sort number = choices.oneOf(plan.numbers());
        Sort any = choices.oneOf(plan.sorts());
        menu.add(
                        14,
                        () -> Code.of(
                                BOOLEAN, "(# " + choices.word("< <= > >= == !=") + " #)", part(number), part(number)))
                .add(6, () -> Code.of(BOOLEAN, "((# & " + choices.word("1 1 2 3") + ") == 0)", part(INT)))
                .add(4, () -> Code.of(BOOLEAN, "(# " + choices.word("&& || ^") + " #)", part(BOOLEAN), part(BOOLEAN)))
                .add(1, () -> Code.of(BOOLEAN, "(!#)", part(BOOLEAN)))
                // Java leaves the identity of lambdas open.
                .addIf(any != OPERATION, 4, () -> Code.of(BOOLEAN, "(# == #)", part(any), part(any)))
                .addIf(plan.objects(), 1, () -> Code.of(BOOLEAN, "#.equals(#)", part(PAIR), part(PAIR)))
                .addIf(
                        plan.objects(),
                        2,
                        () -> Code.of(
                                BOOLEAN,
                                "(#.note instanceof " + choices.word("Integer Pair int[] RuntimeException") + ")",
                                part(CELL)))
                .addIf(
                        plan.dispatch(),
                        3,
                        () -> Code.of(
                                BOOLEAN, "(# instanceof " + choices.word("Ring Band Square Mark") + ")", part(SHAPE)));
    }

    private void addArrays(Choices.Menu menu) {
        menu.add(2, () -> Code.of(Sort.ARRAY, "(new int[(# & 3) + 8])", part(INT)))
                .add(
                        1,
                        () -> Code.of(
                                Sort.ARRAY, "(new int[] {#, 2, #, 4, 5, 6, 7, #})", part(INT), part(INT), part(INT)))
                .add(1, () -> Code.of(Sort.ARRAY, "#.clone()", part(Sort.ARRAY)))
                .addIf(takesRisk(), 2, () -> Code.of(Sort.ARRAY, "(new int[# % 9 | 8])", part(INT)))
                .addIf(scope.inKernel, 6, () -> Code.of(Sort.ARRAY, choices.word("rows[i] others[i]")))
                .addIf(plan.objects(), 3, () -> Code.of(Sort.ARRAY, "#.data", part(CELL)));
    }

    private void addObjects(Choices.Menu menu, Sort sort) {
        menu.addIf(takesRisk(), 2, () -> Code.of(sort, "((" + sort.javaType + ") #.note)", part(CELL)));
        if (sort == CELL) {
            menu.add(3, () -> Code.of(CELL, "new Cell(#, #)", part(INT), part(CELL)))
                    .add(3, () -> Code.of(CELL, "#.next", part(CELL)))
                    .addIf(scope.inKernel, 4, () -> Code.of(CELL, "cells[i]"));
        } else {
            menu.add(4, () -> Code.of(PAIR, "new Pair(#, #)", part(INT), part(choices.oneOf(plan.numbers()))))
                    .add(3, () -> Code.of(PAIR, "#.plus(#)", part(PAIR), part(PAIR)))
                    .add(1, () -> Code.of(PAIR, "new Span(#, #).end(#)", part(PAIR), part(PAIR), part(BOOLEAN)))
                    .add(2, () -> Code.of(PAIR, "#.pair", part(CELL)));
        }
    }

    private void addBehaviours(Choices.Menu menu, Sort sort) {
        if (sort == SHAPE) {
            menu.add(4, () -> Code.of(SHAPE, "((Shape) new " + choices.word("Square Ring Band") + "(#))", part(INT)))
                    .addIf(takesRisk(), 3, () -> Code.of(SHAPE, "((Shape) (Ring) #)", part(SHAPE)))
                    .addIf(scope.inKernel, 5, () -> Code.of(SHAPE, "shapes[# & 3]", part(INT)));
        } else {
            menu.add(5, this::lambda)
                    .add(2, () -> Code.of(OPERATION, "((Operation) #::area)", part(SHAPE)))
                    .add(1, () -> Code.of(OPERATION, "#.then(#)", part(OPERATION), part(OPERATION)))
                    .addIf(scope.inKernel, 2, () -> Code.of(OPERATION, "fromHost"));
        }
    }

    private Code lambda() {
        String parameter = choices.name('p');
        Scope inner = scope.insideLambda().with(parameter, INT, Role.CONSTANT);
        return Code.of(
                        OPERATION,
                        "((Operation) " + parameter + " -> #)",
                        new Expressions(choices, plan, inner, depth - 1).of(INT))
                .declaring(parameter);
    }
}
