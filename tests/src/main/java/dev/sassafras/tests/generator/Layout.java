package dev.sassafras.tests.generator;

/**
 * What a program knows of the arrays of its launch, and so which variant of its kernel will run. It says so in its first
 * line. Too little is safe to say; with too much, a quick check fails.
 *
 * @param isSeparate no array that the kernel writes is reached in two ways
 * @param isRectangular the rows of each array of rows are alike in length
 */
record Layout(boolean isSeparate, boolean isRectangular) {
    private static final String PREFIX = "// Its arrays:";

    static Layout of(String text) {
        String words = text.startsWith(PREFIX) ? text.substring(0, text.indexOf('\n')) : "";
        return new Layout(words.contains("separate"), words.contains("rectangular"));
    }

    String comment() {
        return PREFIX + " " + words() + "\n";
    }

    /** As the compiler's {@code SASSAFRAS_ONLY_VARIANT} takes them. */
    String words() {
        return (isSeparate ? "separate" : "any") + (isRectangular ? ",rectangular" : "");
    }
}
