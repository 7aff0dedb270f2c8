package dev.sassafras.tests.generator;

import java.util.ArrayList;
import java.util.List;

/** What code at some place may use. A block works on a copy of the scope around it. */
final class Scope {
    enum Role {
        /** Effectively final, so a lambda may capture it. */
        CONSTANT,
        ASSIGNABLE,
        /** A loop's own variable, which its body must leave alone. */
        COUNTER,
        /** A counter that stays from 0 up to {@link Plan#SHARE}. */
        SMALL_COUNTER
    }

    record Variable(String name, Sort sort, Role role) {}

    /** A static method whose first parameter bounds its recursion. */
    record Method(String name, Sort result, List<Sort> parameters) {}

    final List<Variable> variables = new ArrayList<>();
    final List<Method> methods = new ArrayList<>();
    final List<String> loops = new ArrayList<>();
    /** The kernel's index {@code i} and its inputs can be named. */
    boolean inKernel;
    /** Something near will catch an exception. */
    boolean guarded;
    /** What a method returns; null in the kernel's own body. */
    Sort result;

    Scope copy() {
        Scope copy = new Scope();
        copy.variables.addAll(variables);
        copy.methods.addAll(methods);
        copy.loops.addAll(loops);
        copy.inKernel = inKernel;
        copy.guarded = guarded;
        copy.result = result;
        return copy;
    }

    Scope with(String name, Sort sort, Role role) {
        Scope inner = copy();
        inner.variables.add(new Variable(name, sort, role));
        return inner;
    }

    Scope insideTry() {
        Scope inner = copy();
        inner.guarded = true;
        return inner;
    }

    Scope insideLambda() {
        Scope inner = copy();
        inner.variables.removeIf(variable -> variable.role() != Role.CONSTANT);
        return inner;
    }

    List<String> names(Sort sort, Role... roles) {
        return variables.stream()
                .filter(variable -> variable.sort() == sort
                        && (roles.length == 0 || List.of(roles).contains(variable.role())))
                .map(Variable::name)
                .toList();
    }
}
