package dev.sassafras.tests;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Every comparison with the JVM rests on these. */
class SnapshotTest {
    private record Box(Object content) {}

    private static String difference(Object actual, Object expected) {
        return assertThrows(
                        AssertionError.class,
                        () -> Snapshot.of(actual).assertSameAs(Snapshot.of(expected), "here", "there"))
                .getMessage();
    }

    @Test
    void seesBitsLengthsAndClasses() {
        assertMentions(
                difference(new Box(new float[] {1, -0f}), new Box(new float[] {1, 0f})), "result.content[1] is -0.0");
        assertMentions(difference(List.of(1), List.of(1, 2)), "List[1]", "List[2]");
        assertMentions(difference(new Box(1), new Box(1L)), "result.content");
        assertMentions(difference(new int[0], new long[0]), "int[0]", "long[0]");
    }

    @Test
    void seesSharing() {
        int[] shared = {1};
        assertMentions(
                difference(new int[][] {shared, shared}, new int[][] {{1}, {1}}),
                "result[1] is the same object as result[0]");
    }

    @Test
    void seesMessagesAndCauses() {
        assertMentions(difference(new ArithmeticException("a"), new ArithmeticException("b")), ": a", ": b");
        assertMentions(
                difference(
                        new ArrayIndexOutOfBoundsException(),
                        new ArrayIndexOutOfBoundsException("Index 3 out of bounds")),
                "Index 3");
        assertMentions(difference(new Error("a", new Error()), new Error("a")), "result.cause");
    }
}
