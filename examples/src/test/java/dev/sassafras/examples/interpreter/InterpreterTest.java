package dev.sassafras.examples.interpreter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Device;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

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
    @Test
    void everyDeviceGivesWhatPlainJavaGives() {
        List<Code> scripts = new ArrayList<>(List.of(Code.compile(FEATURES)));
        for (int seed = 0; seed < 32; seed++) {
            scripts.add(Code.compile(Samples.script(seed, 200)));
        }
        List<Object> expected = scripts.stream().map(Code::run).toList();
        System.setProperty("sassafras.heap.max", "4m");
        try {
            for (Device.Info info : Device.list()) {
                try (Device device = Device.open(info.name())) {
                    assertEquals(expected, Interpreter.runAll(device, scripts), info.name());
                }
            }
        } finally {
            System.clearProperty("sassafras.heap.max");
        }
    }
}
