package dev.sassafras.tests.generator;

/** What became of one program. */
record Verdict(Kind kind, String detail) {
    static final Verdict PASSED = new Verdict(Kind.PASSED, "");

    enum Kind {
        PASSED,
        NOT_COMPILED,
        CRASHED,
        DIFFERED
    }
}
