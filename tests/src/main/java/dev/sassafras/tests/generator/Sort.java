package dev.sassafras.tests.generator;

import java.util.List;

/** What a piece of code is. The shrinker may put the plainest piece of a sort in the place of any other. */
enum Sort {
    INT("int", "1"),
    LONG("long", "1L"),
    FLOAT("float", "1f"),
    DOUBLE("double", "1d"),
    BOOLEAN("boolean", "true"),
    /** An array that no other thread touches. */
    ARRAY("int[]", "new int[8]"),
    /** A mutable object that no other thread touches. */
    CELL("Cell", "new Cell()"),
    PAIR("Pair", "new Pair(1, 1)"),
    SHAPE("Shape", "((Shape) Mark.DOT)"),
    OPERATION("Operation", "((Operation) Math::abs)"),
    STATEMENTS(null, ""),
    /** Keeps the program free of races and endless loops, so it is never replaced. */
    FIXED(null, null);

    static final List<Sort> NUMBERS = List.of(INT, LONG, FLOAT, DOUBLE);

    final String javaType;
    final String plainest;

    Sort(String javaType, String plainest) {
        this.javaType = javaType;
        this.plainest = plainest;
    }

    boolean isNumber() {
        return compareTo(DOUBLE) <= 0;
    }

    boolean isIntegral() {
        return this == INT || this == LONG;
    }
}
