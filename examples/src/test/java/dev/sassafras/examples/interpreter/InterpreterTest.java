package dev.sassafras.examples.interpreter;

import static dev.sassafras.examples.EveryDevice.onEveryDevice;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class InterpreterTest {
    private static final String FEATURES = """
            let factorial = fn(n) { if n < 2 { return 1; } else { return n * factorial(n - 1); } };
            let count = 0;
            let tick = fn() { count = count + 1; return count; };
            let list = [tick(), tick()];
            set(push(list, "ab" + 12 + "c"), 0, (7 - 1) / 2 % 2);
            return [factorial(20), list, list[2][2], len(list[2]), "a" == "a", count];
            """;

    @Test
    void theLanguageHasClosuresListsAndStrings() {
        assertEquals(
                List.of(2432902008176640000L, List.of(1L, 2L, "ab12c"), "1", 5L, 1L, 2L),
                Code.compile(FEATURES).run());
    }

    @Test
    void aMistakeIsReportedWithItsLine() {
        assertEquals(
                "line 2: b is not defined",
                assertThrows(IllegalArgumentException.class, () -> Code.compile("let a = 1;\nreturn b;"))
                        .getMessage());
    }

    /** Together they allocate several times the heap. */
    @TestFactory
    Stream<DynamicTest> everyDeviceGivesWhatPlainJavaGives() {
        List<Code> scripts = new ArrayList<>(List.of(Code.compile(FEATURES)));
        for (int seed = 0; seed < 32; seed++) {
            scripts.add(Code.compile(Samples.script(seed, 200)));
        }
        List<Object> expected = scripts.stream().map(Code::run).toList();
        return onEveryDevice(
                InterpreterTest::openWithSmallHeap,
                device -> assertEquals(expected, Interpreter.runAll(device, scripts)));
    }

    private static Device openWithSmallHeap(String name) {
        System.setProperty("sassafras.heap.max", "4m");
        try {
            return Device.open(name);
        } finally {
            System.clearProperty("sassafras.heap.max");
        }
    }
}
