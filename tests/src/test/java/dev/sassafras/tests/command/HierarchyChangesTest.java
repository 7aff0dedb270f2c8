package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Project.JAR;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A kernel's answer also depends on classes whose code it does not hold. */
class HierarchyChangesTest {
    /**
     * @param changed the class that is rebuilt alone
     * @param classes have two versions, between « and »
     * @param value of the kernel, which may use {@code given}
     */
    private record Change(String changed, String classes, String given, String value) {}

    private static final List<Change> CHANGES = List.of(
            new Change(
                    "A2",
                    "class A1 { static int x = 1; } class A2 extends A1 { «¦static int x = 2;» } class A3 extends A2 {}",
                    "0",
                    "A3.x"),
            new Change("B2", "class B1 { int x = 1; } class B2 extends B1 { «¦int x = 2;» }", "new B2()", "given.x"),
            new Change(
                    "C2",
                    "class C1 { static final int x = \"1\".length(); } interface C2 { «¦int x = \"22\".length();» } class C3 extends C1 implements C2 {}",
                    "0",
                    "C3.x"),
            new Change(
                    "D2",
                    "interface D1 { default int m() { return 1; } } interface D2 extends D1 { «¦default int m() { return 2; }» } class D3 implements D2 {}",
                    "0",
                    "new D3().m()"),
            new Change(
                    "E2",
                    "class E1 { static int m() { return 1; } } class E2 extends E1 { «¦static int m() { return 2; }» } class E3 extends E2 {}",
                    "0",
                    "E3.m()"),
            new Change(
                    "F2",
                    "class F1 {} class F2 «¦extends F1» {}",
                    "0",
                    "(Object) new F2[1][1] instanceof F1[][] ? 2 : 1"),
            new Change(
                    "G2",
                    "class G1 {} class G2 «¦extends G1» { static G1 make() { return «new G1()¦new G2()»; } }",
                    "G2.make()",
                    "(Object) given instanceof G2 ? 2 : 1"),
            new Change(
                    "H1",
                    "«final¦» class H1 {} class H2 «¦extends H1» { static Object make() { return «new Object[0]¦new H2[0]»; } }",
                    "H2.make()",
                    "given instanceof H1[] ? 2 : 1"));

    @TempDir
    Path folder;

    private static String classes(String group) {
        StringBuilder all = new StringBuilder();
        CHANGES.forEach(change -> all.append(change.classes().replaceAll("«(.*?)¦(.*?)»", group) + "\n"));
        return all.toString();
    }

    @Test
    void eachChangeToAnAnswerMakesTheImageStale() {
        StringBuilder launches = new StringBuilder();
        for (Change change : CHANGES) {
            launches.append("""
                    try {
                        var given = %s;
                        int[] out = new int[1];
                        device.forEach(1, i -> out[i] = %s);
                        System.out.println(out[0]);
                    } catch (DeviceException e) { System.out.println(e.getMessage()); }
                    """.formatted(change.given(), change.value()));
        }
        Project project = new Project(folder)
                .source("App", Apps.source("static void launch(Device device) {\n" + launches + "}\n"))
                .source("Others", classes("$1"))
                .javac()
                .compile();
        assertEquals("1\n".repeat(CHANGES.size()), project.run("cpu", "App").output());

        new Project(project.file("later")).source("Others", classes("$2")).javac();
        List<String> rebuilt = List.of("later/" + CLASSES, JAR);
        assertEquals(
                "2\n".repeat(CHANGES.size()),
                project.runFrom(rebuilt, "jvm", "App").output());
        List<String> lines =
                project.runFrom(rebuilt, "cpu", "App").output().lines().toList();
        for (int i = 0; i < CHANGES.size(); i++) {
            assertMentions(lines.get(i), "stale: " + CHANGES.get(i).changed() + " has changed");
        }
    }

    /** No Java compiler writes such a class, but obfuscators do. */
    @TestFactory
    Stream<DynamicTest> fieldsOfOneNameAreToldApartByTheirTypes() throws IOException {
        Project project = Apps.classes(folder, """
                static class Pair {
                    int twinA = 1; float twinB = 2.5f; String twinC = "abc"; long twinD = 4; int[] twinE = {5};
                    static int soloA = 6; static float soloB = 7.5f;
                    void step() { twinA += 10; twinB += twinC.length(); twinD += twinE[0]; soloA++; soloB *= 2; }
                    public String toString() { return twinA + " " + twinB + " " + twinD + " " + soloA + " " + soloB; }
                }
                static void launch(Device device) {
                    Pair pair = new Pair();
                    device.forEach(1, i -> pair.step());
                    System.out.println(pair + " " + device.map(1, i -> new Pair()));
                }
                """);
        Path file = project.file(CLASSES + "/App$Pair.class");
        String original = Files.readString(file, StandardCharsets.ISO_8859_1);
        String renamed = original.replaceAll("(twin|solo)[A-E]", "$1A");
        assertNotEquals(original, renamed);
        Files.writeString(file, renamed, StandardCharsets.ISO_8859_1);
        project.compile();
        return Devices.onEach(device -> {
            assertEquals(
                    "11 5.5 9 7 15.0 [1 2.5 4 7 15.0]\n",
                    project.run(device, "App").output(),
                    device);
        });
    }
}
