package dev.sassafras.examples.interpreter;

import java.util.ArrayList;
import java.util.Arrays;

/**
 * Runs a script. This is all that a GPU's thread executes, and it leaves its garbage to the collector.
 *
 * <p>It is one loop, with its calls' frames on the heap. So lanes that run different scripts meet again after every
 * instruction, which they would not in a recursive walk of a tree.
 */
final class Machine {
    private record Scope(Scope outer, Object[] variables) {}

    private record Closure(Code code, Scope scope) {}

    /** Where a call returns to. */
    private record Frame(Frame caller, Code code, int next, Scope scope) {}

    private Object[] stack = new Object[16];
    private int size;
    private Frame caller;
    private Code code;
    private int next;
    private Scope scope;

    Machine(Code script) {
        this.code = script;
        this.scope = new Scope(null, new Object[script.variables()]);
    }

    Object run() {
        while (true) {
            int instruction = code.instructions()[next++];
            int operand = instruction >> Byte.SIZE;
            if (size == stack.length) {
                stack = Arrays.copyOf(stack, size * 2);
            }
            switch (instruction & 0xff) {
                case Code.CONSTANT -> push(code.constants()[operand]);
                case Code.LOAD -> push(variablesOf(operand)[operand >> Byte.SIZE]);
                case Code.STORE -> variablesOf(operand)[operand >> Byte.SIZE] = pop();
                case Code.DROP -> pop();
                case Code.JUMP -> next = operand;
                case Code.JUMP_IF_ZERO -> next = (Long) pop() == 0 ? operand : next;
                case Code.CLOSURE -> push(new Closure((Code) code.constants()[operand], scope));
                case Code.CALL -> call(operand);
                case Code.RETURN -> {
                    if (caller == null) {
                        return pop();
                    }
                    code = caller.code();
                    next = caller.next();
                    scope = caller.scope();
                    caller = caller.caller();
                }
                case Code.LIST -> push(makeList(operand));
                case Code.GET -> {
                    int index = index(pop());
                    push(
                            pop() instanceof String text
                                    ? text.substring(index, index + 1)
                                    : list(stack[size]).get(index));
                }
                case Code.SET -> {
                    Object item = pop();
                    int index = index(pop());
                    list(stack[size - 1]).set(index, item);
                }
                case Code.PUSH -> {
                    Object item = pop();
                    list(stack[size - 1]).add(item);
                }
                case Code.LENGTH ->
                    push((long)
                            (pop() instanceof String text
                                    ? text.length()
                                    : list(stack[size]).size()));
                default -> {
                    Object right = pop();
                    push(operate(operand, pop(), right));
                }
            }
        }
    }

    private void call(int arguments) {
        size -= arguments + 1;
        Closure callee = (Closure) stack[size];
        if (callee.code().parameters() != arguments) {
            throw new IllegalArgumentException("A function was given the wrong number of arguments");
        }
        Object[] variables = new Object[callee.code().variables()];
        for (int k = 0; k < arguments; k++) {
            variables[k] = stack[size + 1 + k];
        }
        caller = new Frame(caller, code, next, scope);
        code = callee.code();
        next = 0;
        scope = new Scope(callee.scope(), variables);
    }

    private ArrayList<Object> makeList(int items) {
        size -= items;
        ArrayList<Object> list = new ArrayList<>(items);
        for (int k = 0; k < items; k++) {
            list.add(stack[size + k]);
        }
        return list;
    }

    private static Object operate(int operator, Object left, Object right) {
        if (left instanceof String text && operator == '+') {
            return text.concat(right instanceof Long number ? Long.toString(number) : (String) right);
        } else if (left instanceof String text && operator == '=') {
            return text.equals(right) ? 1L : 0L;
        }
        long a = (Long) left;
        long b = (Long) right;
        long result = switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            case '%' -> a % b;
            case '<' -> a < b ? 1 : 0;
            default -> a == b ? 1 : 0;
        };
        return result;
    }

    private Object[] variablesOf(int place) {
        Scope owner = scope;
        for (int depth = place & 0xff; depth > 0; depth--) {
            owner = owner.outer();
        }
        return owner.variables();
    }

    private void push(Object value) {
        stack[size++] = value;
    }

    private Object pop() {
        return stack[--size];
    }

    private static int index(Object value) {
        return Math.toIntExact((Long) value);
    }

    @SuppressWarnings("unchecked")
    private static ArrayList<Object> list(Object value) {
        return (ArrayList<Object>) value;
    }
}
