package dev.sassafras.tests.command;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Thousands of methods that each call the next, as generated code may have. */
class CallChainsTest {
    private static final int METHODS_A_CLASS = 1000;

    @TempDir
    Path folder;

    private Project chainThrough(int classes, String atTheEnd) {
        StringBuilder members = new StringBuilder();
        for (int type = 0; type < classes; type++) {
            members.append("static class C%d {%n".formatted(type));
            for (int method = 0; method < METHODS_A_CLASS; method++) {
                members.append(
                        "static int m%1$d(int x) { return m%2$d(3 * x + %1$d); }%n".formatted(method, method + 1));
            }
            String last = type + 1 < classes ? "C%d.m0(x)".formatted(type + 1) : "x";
            members.append("static int m%d(int x) { %s return %s; } }%n".formatted(METHODS_A_CLASS, atTheEnd, last));
        }
        return Apps.classes(folder, members + """
                static void launch(Device device) { System.out.println(device.map(3, i -> C0.m0(i))); }
                """);
    }

    private static Stream<DynamicTest> givesTheJvmsAnswer(Project project) {
        String expected = project.compile().run("jvm", "App").output();
        return Devices.onEachCompiled(device -> {
            assertEquals(expected, project.run(device, "App").output(), device);
        });
    }

    @TestFactory
    Stream<DynamicTest> aLongChainGivesTheJvmsAnswer() {
        return givesTheJvmsAnswer(chainThrough(3, ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-d", "-v"})
    void aChainAndAHugeMethodCompileUnderALimitOnMemoryWithManyCores(String limit) {
        Project project = chainThrough(1, "if (x > 7) x += Math.floorMod(x, 9);".repeat(300));
        String limited = "ulimit %s 800000 && RAYON_NUM_THREADS=128 exec \"$@\"".formatted(limit);
        project.execute(
                        List.of("sh", "-c", limited, "sh", System.getProperty("sassafras.test.compiler")),
                        "compile",
                        Project.CLASSES,
                        "-o",
                        Project.JAR,
                        "--jdk",
                        Project.THIS_JDK.toString())
                .output();
        assertEquals(
                project.run("jvm", "App").output(), project.run("cpu", "App").output());
    }

    @TestFactory
    Stream<DynamicTest> sharedArraysAndBarriersWorkBelowTheDeepestInlining() {
        StringBuilder members = new StringBuilder();
        for (int method = 0; method < 200; method++) {
            members.append("static int m%d(int x) { return m%d(x + 1) * 3; }%n".formatted(method, method + 1));
        }
        return givesTheJvmsAnswer(Apps.classes(folder, members + """
                static int m200(int x) {
                    int[] tile = Shared.ints(64);
                    tile[Gpu.threadIdxX()] = x;
                    Gpu.barrier();
                    return tile[63 - Gpu.threadIdxX()];
                }
                static void launch(Device device) {
                    int[] out = new int[64];
                    device.launch(Grid.blocks(1).threads(64), () -> out[Gpu.threadId()] = m0(Gpu.threadId()));
                    System.out.println(java.util.Arrays.toString(out));
                }
                """));
    }

    @Test
    void whatLiesPastTheBudgetIsLeftToTheJvm() {
        Project project = chainThrough(101, "");
        Completed compiled = project.tryCompile();
        assertEquals(0, compiled.status(), compiled::toString);
        assertMentions(compiled.err(), "warning", "left out");
        assertEquals(
                project.run("jvm", "-Xss64m", "App").output(),
                project.run("cpu", "-Xss64m", "-Dsassafras.strict=false", "App").output());
    }
}
