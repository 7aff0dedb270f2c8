package dev.sassafras.examples.interpreter;

import java.util.ArrayList;
import java.util.List;

/**
 * Compiles one function, on the host.
 *
 * <pre>
 * statement = "let" name "=" value ";" | name "=" value ";" | "return" value ";" | value ";"
 *           | "while" value block | "if" value block ["else" block]
 * value     = number | string | name | "[" values "]" | "fn" "(" names ")" block | "(" value ")"
 *           | value "(" values ")" | value "[" value "]" | value operator value
 *           | "len" "(" value ")" | "push" "(" list "," item ")" | "set" "(" list "," index "," item ")"
 * </pre>
 */
final class Compiler {
    /** From the loosest to the tightest. */
    private static final List<List<String>> OPERATORS =
            List.of(List.of("<", "=="), List.of("+", "-"), List.of("*", "/", "%"));

    private final Tokens tokens;
    private final Compiler outer;
    private final List<Integer> instructions = new ArrayList<>();
    private final List<Object> constants = new ArrayList<>();
    private final List<String> variables = new ArrayList<>();

    Compiler(Tokens tokens, Compiler outer) {
        this.tokens = tokens;
        this.outer = outer;
    }

    Code script() {
        while (!tokens.peek().isEmpty()) {
            statement();
        }
        return finish(0);
    }

    private Code function() {
        tokens.expect("(");
        int parameters = sequence(")", () -> variables.add(tokens.take()));
        block();
        return finish(parameters);
    }

    private Code finish(int parameters) {
        emitConstant(Code.CONSTANT, 0L);
        emit(Code.RETURN, 0);
        int[] code = instructions.stream().mapToInt(Integer::intValue).toArray();
        return new Code(code, constants.toArray(), parameters, variables.size());
    }

    private void block() {
        tokens.expect("{");
        while (!tokens.skip("}")) {
            statement();
        }
    }

    private void statement() {
        int start = instructions.size();
        if (tokens.skip("while")) {
            value(0);
            int exit = emit(Code.JUMP_IF_ZERO, 0);
            block();
            emit(Code.JUMP, start);
            land(exit);
        } else if (tokens.skip("if")) {
            value(0);
            int otherwise = emit(Code.JUMP_IF_ZERO, 0);
            block();
            int end = emit(Code.JUMP, 0);
            land(otherwise);
            if (tokens.skip("else")) {
                block();
            }
            land(end);
        } else {
            simpleStatement(start);
            tokens.expect(";");
        }
    }

    private void simpleStatement(int start) {
        if (tokens.skip("return")) {
            value(0);
            emit(Code.RETURN, 0);
            return;
        }
        if (tokens.skip("let")) {
            variables.add(tokens.peek());
        }
        value(0);
        boolean isVariable = instructions.size() == start + 1 && (instructions.get(start) & 0xff) == Code.LOAD;
        if (isVariable && tokens.skip("=")) {
            int place = instructions.remove(start) >> Byte.SIZE;
            value(0);
            emit(Code.STORE, place);
        } else {
            emit(Code.DROP, 0);
        }
    }

    private void value(int level) {
        if (level == OPERATORS.size()) {
            operand();
            return;
        }
        value(level + 1);
        while (OPERATORS.get(level).contains(tokens.peek())) {
            char operator = tokens.take().charAt(0);
            value(level + 1);
            emit(Code.OPERATOR, operator);
        }
    }

    private void operand() {
        String token = tokens.take();
        switch (token) {
            case "(" -> values(")", 1);
            case "[" -> emit(Code.LIST, sequence("]", () -> value(0)));
            case "fn" -> emitConstant(Code.CLOSURE, new Compiler(tokens, this).function());
            case "len" -> builtIn(Code.LENGTH, 1);
            case "push" -> builtIn(Code.PUSH, 2);
            case "set" -> builtIn(Code.SET, 3);
            default -> literalOrVariable(token);
        }
        while (tokens.peek().equals("(") || tokens.peek().equals("[")) {
            if (tokens.take().equals("(")) {
                emit(Code.CALL, sequence(")", () -> value(0)));
            } else {
                values("]", 1);
                emit(Code.GET, 0);
            }
        }
    }

    private void literalOrVariable(String token) {
        if (token.matches("[0-9]{1,18}")) {
            emitConstant(Code.CONSTANT, Long.valueOf(token));
            return;
        } else if (token.matches("(?s)\".*\"")) {
            emitConstant(Code.CONSTANT, token.substring(1, token.length() - 1));
            return;
        }
        int depth = 0;
        for (Compiler scope = this; scope != null; scope = scope.outer, depth++) {
            if (scope.variables.contains(token)) {
                emit(Code.LOAD, scope.variables.lastIndexOf(token) << Byte.SIZE | depth);
                return;
            }
        }
        throw tokens.error(token + " is not defined");
    }

    private void builtIn(int operation, int arguments) {
        tokens.expect("(");
        values(")", arguments);
        emit(operation, 0);
    }

    private void values(String end, int count) {
        if (sequence(end, () -> value(0)) != count) {
            throw tokens.error("expected " + count + " values before " + end);
        }
    }

    /** Returns how many items there were. */
    private int sequence(String end, Runnable item) {
        int count = 0;
        for (; !tokens.skip(end); count++) {
            if (count > 0) {
                tokens.expect(",");
            }
            item.run();
        }
        return count;
    }

    private void emitConstant(int operation, Object constant) {
        constants.add(constant);
        emit(operation, constants.size() - 1);
    }

    private int emit(int operation, int operand) {
        instructions.add(operand << Byte.SIZE | operation);
        return instructions.size() - 1;
    }

    /** Makes a jump lead here. */
    private void land(int jump) {
        instructions.set(jump, instructions.get(jump) | instructions.size() << Byte.SIZE);
    }
}
