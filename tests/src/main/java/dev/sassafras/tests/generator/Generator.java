package dev.sassafras.tests.generator;

import static dev.sassafras.tests.generator.Sort.INT;
import static dev.sassafras.tests.generator.Sort.LONG;

import dev.sassafras.tests.generator.Scope.Method;
import dev.sassafras.tests.generator.Scope.Role;
import dev.sassafras.tests.generator.Scope.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Makes the program of a seed: a class that is a {@code Scenario} with one kernel. It is well typed, it ends, and it
 * has one right answer, since a thread writes only what no other touches. Its arrays may be each other's aliases.
 */
final class Generator {
    /** The others are {@link LoopPrograms}, which take a fraction of the time. */
    private static final int SEEDS_FOR_A_LARGE_PROGRAM = 10;

    private final Choices choices;
    private final Plan plan;
    private final Scope statics = new Scope();
    private final List<String> inputs = new ArrayList<>();
    private final List<String> data = new ArrayList<>();

    private boolean hasAliases;

    private Generator(long seed) {
        choices = new Choices(seed);
        plan = Plan.choose(choices);
    }

    static Code program(long seed) {
        if (isSmall(seed)) {
            return new LoopPrograms(new Choices(seed)).program();
        }
        long number = seed / SEEDS_FOR_A_LARGE_PROGRAM;
        return number % 3 == 0
                ? new ArrayPrograms(new Choices(seed), number / 3).program()
                : new Generator(seed).program();
    }

    static boolean isSmall(long seed) {
        return seed % SEEDS_FOR_A_LARGE_PROGRAM != 0;
    }

    static String text(long seed) {
        return program(seed).text(Map.of());
    }

    /** The source of a program's text as the class of that name. */
    static String source(String className, String text) {
        StringBuilder source = new StringBuilder();
        int depth = 0;
        for (String line :
                text.replace("PROGRAM", className).lines().map(String::strip).toList()) {
            depth -= line.startsWith("}") ? 1 : 0;
            source.append("    ".repeat(depth)).append(line).append('\n');
            depth += line.endsWith("{") ? 1 : 0;
        }
        return source.toString();
    }

    private Code program() {
        List<Code> members = new ArrayList<>();
        if (plan.objects()) {
            members.add(Code.of(Sort.FIXED, Prelude.OBJECTS));
        }
        if (plan.dispatch()) {
            members.add(Code.of(Sort.FIXED, Prelude.DISPATCH, area(), area(), area()));
        }
        if (plan.handlers()) {
            members.add(Code.of(Sort.FIXED, Prelude.HANDLERS));
        }
        for (int k = choices.oneOf(List.of(0, 0, 1, 1, 2)); k > 0; k--) {
            members.add(method());
        }

        declareInputs();
        Code kernel = kernel();
        // A kernel finds its inputs either among its captures or behind this.
        boolean inFields = choices.percent(35);
        String declarations = String.join("\n", inputs) + "\n";
        members.add(kernel);
        return Code.of(
                Sort.FIXED,
                new Layout(!hasAliases, false).comment()
                        + """
                import dev.sassafras.tests.*;
                import dev.sassafras.tests.generator.Inputs;

                public final class PROGRAM implements Scenario {
                static long tally;
                %s%spublic Object run(Launcher on) {
                tally = 5;
                %sObject outcome = on.outcome(() -> #, %s);
                return outcome instanceof Failure ? outcome : new Object[] {outcome, tally};
                }
                }
                """.formatted(
                                        "#".repeat(members.size() - 1),
                                        inFields ? declarations : "",
                                        inFields ? "" : declarations,
                                        String.join(", ", data)),
                members.toArray(Code[]::new));
    }

    /** Arithmetic alone, so that a virtual call never leads to another. */
    private Code area() {
        Plan plain = new Plan(2, 1, plan.reals(), false, false, false, false, plan.reckless(), false, "int");
        return new Expressions(
                        choices,
                        plain,
                        new Scope().with("x", INT, Role.CONSTANT).with("size", INT, Role.CONSTANT),
                        2)
                .of(INT);
    }

    /** It may call the methods before it and, while its first parameter lasts, itself. */
    private Code method() {
        Method method = new Method(
                choices.name('m'),
                choices.percent(50) ? INT : choices.oneOf(plan.sorts()),
                List.of(INT, choices.oneOf(plan.sorts()), choices.oneOf(plan.sorts())));
        Scope scope = statics.with("depth", INT, Role.CONSTANT);
        scope.result = method.result();
        StringBuilder signature =
                new StringBuilder("static " + method.result().javaType + " " + method.name() + "(int depth");
        for (Sort sort : method.parameters()) {
            String name = "abc".substring(scope.variables.size() - 1, scope.variables.size()) + "Given";
            scope.variables.add(new Variable(name, sort, sort == Sort.OPERATION ? Role.CONSTANT : Role.ASSIGNABLE));
            signature.append(", ").append(sort.javaType).append(' ').append(name);
        }
        scope.variables.add(new Variable("hash", LONG, Role.COUNTER));

        Code recursion = Code.sequence(List.of());
        String deeper = choices.name('v');
        if (choices.percent(40)) {
            Expressions expressions = new Expressions(choices, plan, scope, 1);
            recursion = Code.statement(
                            method.result().javaType + " " + deeper + " = depth <= 0 ? # : #;",
                            expressions.of(method.result()),
                            expressions.call(method, Code.of(Sort.FIXED, "depth - 1")))
                    .declaring(deeper);
            scope.variables.add(new Variable(deeper, method.result(), Role.CONSTANT));
        }
        Code body = new Statements(choices, plan, choices.between(1, 4)).body(scope);
        Expressions ending = new Expressions(choices, plan, scope, 1);
        Code result = Code.of(
                method.result(),
                method.result().isNumber() ? "(# + (int) (hash ^ hash >>> 32) - #)" : "((hash & 1) == 0 ? # : #)",
                ending.of(method.result()),
                ending.of(method.result()));
        statics.methods.add(method);
        // Under FIXED, the body cannot take the place of the method.
        return Code.statement(
                        signature + ") {\nlong hash = depth;\n#return #;\n}",
                        Code.of(Sort.FIXED, "##", recursion, body),
                        result)
                .declaring(method.name());
    }

    private void declareInputs() {
        int count = plan.width() * plan.height();
        String flat = plan.elementType() + "[]";
        int flaw = plan.reckless() && choices.percent(30) ? choices.between(1, 7) : 0;
        inputs.add("Inputs inputs = new Inputs(" + choices.between(0, 9999) + ");");
        // Computed, since javac would fold a constant into the kernel.
        inputs.add("int n = Integer.valueOf(" + count + "), width = Integer.valueOf(" + plan.width() + ");");
        inputs.add("int trips = Integer.valueOf(" + choices.word("0 1 3 5 6 7 7 7") + ");");
        inputs.add("long wide = inputs.next();");
        input("long[]", "out", "new long[n]");
        input(flat, "xs", "inputs.fill(new " + plan.elementType() + "[n * 8 + 2])");
        input(
                flat,
                "ys",
                choices.percent(35) ? "xs" : "inputs.fill(new " + plan.elementType() + "[n * 8 - " + flaw + "])");
        boolean tableIsWritten = plan.isSingle() && plan.elementType().equals("int") && choices.percent(50);
        input("int[]", "table", tableIsWritten ? "xs" : "inputs.fill(new int[" + choices.between(8, 12) + "])");
        if (plan.rows()) {
            input(
                    "int[][]",
                    "rows",
                    plan.isSingle() && choices.percent(50)
                            ? "{table}"
                            : "inputs.rows(n, " + (plan.reckless() && choices.percent(30)) + ")");
            input("int[][]", "others", choices.word("rows inputs.partlyShared(rows) inputs.rows(n,false)"));
        }
        if (plan.objects()) {
            input(
                    "Cell[]",
                    "cells",
                    "java.util.stream.IntStream.range(0, n).mapToObj(k -> new Cell((int) inputs.next(), new Cell())).toArray(Cell[]::new)");
        }
        if (plan.dispatch()) {
            input("Shape[]", "shapes", "{new Square(3), new Ring(4), new Band(5), Mark.DOT}");
            inputs.add("Operation fromHost = "
                    + choices.oneOf(List.of("x -> x * trips + 1", "shapes[2]::area", "Integer::reverse")) + ";");
        }
    }

    private void input(String type, String name, String value) {
        inputs.add(type + " " + name + " = " + value + ";");
        hasAliases |= data.stream().anyMatch(other -> value.matches("(.*[{(])?" + other + "[})]?"));
        data.add(name);
    }

    private Code kernel() {
        Scope scope = statics.with("i", INT, Role.CONSTANT)
                .with("trips", INT, Role.CONSTANT)
                .with("wide", LONG, Role.CONSTANT)
                .with("hash", LONG, Role.COUNTER);
        scope.inKernel = true;
        String start = "on.forEach(n, i -> {\n";
        if (plan.height() > 1) {
            start = "on.forEach(width, n / width, (column, line) -> {\nint i = line * width + column;\n";
            scope = scope.with("column", INT, Role.CONSTANT).with("line", INT, Role.CONSTANT);
        }
        List<Code> parts = new ArrayList<>();
        for (String rows : plan.rows() ? List.of("rows", "others") : List.<String>of()) {
            String name = choices.name('v');
            parts.add(Code.statement("int[] " + name + " = " + rows + "[i];").declaring(name));
            scope = scope.with(name, Sort.ARRAY, Role.ASSIGNABLE);
        }
        parts.add(new Statements(choices, plan, choices.between(4, 14)).body(scope));
        return Code.of(Sort.FIXED, start + "long hash = i;\n#out[i] = hash;\n})", Code.sequence(parts));
    }
}
