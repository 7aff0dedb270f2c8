package dev.sassafras.tests.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.tests.Devices;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GeneratorTest {
    @TempDir
    Path folder;

    static List<String> devices() {
        return Devices.names();
    }

    @ParameterizedTest
    @MethodSource("devices")
    void randomProgramsGiveTheJvmsAnswer(String device) {
        Batch batch = new Batch(folder, device);
        assertEquals(List.of(), RandomPrograms.check(batch, 1, 100));
        assertEquals(device.equals("jvm"), batch.firings().kernels().isEmpty());
        assertEquals(List.of(), batch.firings().neverFired());
    }

    @Test
    void aSeedAlwaysGivesTheSameProgram() {
        assertEquals(RandomPrograms.texts(1, 20), RandomPrograms.texts(1, 20));
    }

    @Test
    void aDifferenceAndACrashAreLaidAtTheRightProgram() {
        String program = "public final class PROGRAM implements dev.sassafras.tests.Scenario {\n"
                + "public Object run(dev.sassafras.tests.Launcher on) { %s }\n}";
        List<Verdict> verdicts = new Batch(folder, "jvm")
                .check(List.of(
                        program.formatted("return on.getClass();"),
                        program.formatted("Runtime.getRuntime().halt(3); return 0;"),
                        program.formatted("return 0;")));
        assertEquals(
                List.of(Verdict.Kind.DIFFERED, Verdict.Kind.CRASHED, Verdict.Kind.PASSED),
                verdicts.stream().map(Verdict::kind).toList());
    }

    /** The fault is a pretended one: any shift inside a loop. */
    @Test
    void shrinkingKeepsTheFaultAndEveryStepIsValidJava() {
        Pattern fault = Pattern.compile("for \\(int k_.*>>> [^3]", Pattern.DOTALL);
        List<Code> failing = new ArrayList<>();
        for (long seed = 1; failing.size() < 4; seed++) {
            Code program = Generator.program(seed);
            if (fault.matcher(program.text(Map.of())).find()) {
                failing.add(program);
            }
        }
        List<String> tried = new ArrayList<>();
        for (Code program : failing) {
            String smallest = Shrinker.shrink(program, texts -> {
                tried.add(texts.get(texts.size() - 1));
                return texts.stream().map(text -> fault.matcher(text).find()).toList();
            });
            assertTrue(fault.matcher(smallest).find(), smallest);
            assertTrue(
                    smallest.substring(smallest.indexOf("on.forEach")).lines().count() < 20, smallest);
        }
        assertEquals(
                List.of(Verdict.PASSED),
                new Batch(folder, "jvm").check(tried).stream().distinct().toList());
    }
}
