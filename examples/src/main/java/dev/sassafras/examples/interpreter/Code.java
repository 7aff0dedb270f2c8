package dev.sassafras.examples.interpreter;

/**
 * A compiled script or function, for a stack machine. An instruction has its operation in the lowest byte, and its
 * operand above.
 *
 * @param variables how many it declares, its parameters first
 */
public record Code(int[] instructions, Object[] constants, int parameters, int variables) {
    static final int CONSTANT = 0;
    /** The operand of this and the next is a variable's number, above a byte that says how many scopes out it is. */
    static final int LOAD = 1;

    static final int STORE = 2;
    static final int DROP = 3;
    static final int JUMP = 4;
    static final int JUMP_IF_ZERO = 5;
    static final int CLOSURE = 6;
    static final int CALL = 7;
    static final int RETURN = 8;
    static final int LIST = 9;
    static final int GET = 10;
    static final int SET = 11;
    static final int PUSH = 12;
    static final int LENGTH = 13;
    /** The operand is the first character of the operator. */
    static final int OPERATOR = 14;

    /** Throws {@link IllegalArgumentException}, with the line, if the source is no script. */
    public static Code compile(String source) {
        return new Compiler(new Tokens(source), null).script();
    }

    /** Returns what the script does: a {@code Long}, a {@code String}, a {@code List} or a function. */
    public Object run() {
        return new Machine(this).run();
    }
}
