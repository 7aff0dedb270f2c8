package dev.sassafras.tests.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratorTest {
    private static final int SWEPT = 24;

    @TempDir
    Path folder;

    @OnEveryDevice
    void randomProgramsGiveTheJvmsAnswer(String device) {
        List<Long> seeds = LongStream.rangeClosed(1, 1000)
                .filter(seed -> seed <= 100 || !Generator.isSmall(seed))
                .boxed()
                .toList();
        Batch batch = new Batch(folder, List.of(device), false);
        assertEquals(List.of(), Campaign.check(batch, seeds, Generator::text));
        assertEquals(device.equals("jvm"), batch.firings().kernels().isEmpty());
        assertEquals(List.of(), Firings.neverFired(batch.firings().kernels()));
    }

    @OnEveryDevice
    void listsAndKeptDataGiveTheJvmsAnswer(String device) {
        List<Long> seeds = LongStream.rangeClosed(1, 60).boxed().toList();
        Batch batch = new Batch(folder, List.of(device), false);
        assertEquals(List.of(), Campaign.check(batch, seeds, Family.DATA::text));
        Map<String, Integer> taken = batch.firings().programs();
        assertEquals(Mechanism.values().length, taken.size());
        assertEquals(
                device.equals("jvm") ? taken.size() : 0,
                Firings.neverFired(taken).size(),
                taken::toString);
    }

    @OnCompiledDevices
    void aQuickCheckCompilesTheVariantThatRuns(String device) {
        List<Long> seeds = LongStream.rangeClosed(1001, 1100).boxed().toList();
        assertEquals(List.of(), Campaign.check(new Batch(folder, List.of(device), true), seeds, Generator::text));
    }

    @OnCompiledDevices
    void aSampleOfTheSweepGivesTheJvmsAnswer(String device) {
        List<Long> numbers = new Random(1)
                .longs(1, Sweep.size() + 1)
                .distinct()
                .limit(SWEPT)
                .boxed()
                .toList();
        assertEquals(List.of(), Campaign.check(new Batch(folder, List.of(device), true), numbers, Sweep::text));
    }

    @Test
    void aSeedAlwaysGivesTheSameProgram() {
        for (long seed = 1; seed <= 20; seed++) {
            for (Family family : Family.values()) {
                assertEquals(family.text(seed), family.text(seed));
            }
        }
    }

    @Test
    void aDifferenceAndACrashAreLaidAtTheRightProgram() {
        String program = "public final class PROGRAM implements dev.sassafras.tests.Scenario {\n"
                + "public Object run(dev.sassafras.tests.Launcher on) { %s }\n}";
        List<Verdict> verdicts = new Batch(folder, List.of("jvm"), false)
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
                new Batch(folder, List.of("jvm"), false)
                        .check(tried).stream().distinct().toList());
    }
}
