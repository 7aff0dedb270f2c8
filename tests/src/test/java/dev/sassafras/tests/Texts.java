package dev.sassafras.tests;

import static org.junit.jupiter.api.Assertions.assertTrue;

/** Loose matching for messages. */
public final class Texts {
    private Texts() {}

    public static void assertMentions(String text, String... pieces) {
        for (String piece : pieces) {
            assertTrue(text.contains(piece), () -> "\"" + piece + "\" is missing from:\n" + text);
        }
    }
}
