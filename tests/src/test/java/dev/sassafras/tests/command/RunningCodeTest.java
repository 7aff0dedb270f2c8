package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A kernel runs the classes that the JVM is running, whatever is on disk, or is refused with the class's name. */
class RunningCodeTest {
    /** Each has two versions, between « and ». Some differ only in their exception tables or bootstrap methods. */
    private static final String RULES = """
            class Constant { static int of(int i) { return i + «1¦100»; } }
            class Late { static int of(int i) { return «1¦100»; } }
            class Caught {
                static int of(int i) {
                    try { try { return 1 / i; } catch («Arithmetic¦ArrayStore»Exception e) { return 1; } }
                    catch (RuntimeException e) { return 100; }
                }
            }
            class Guarded {
                static int of(int i) {
                    try { «try { int x = 1 / i;¦int x = 1 / i; try {» return x + 1; } catch (ArithmeticException e) { return 1; } }
                    catch (RuntimeException e) { return 100; }
                }
            }
            class Target {
                static int one(int i) { return 1; }
                static int hundred(int i) { return 100; }
                static int of(int i) { java.util.function.IntUnaryOperator f = Target::«one¦hundred»; return f.applyAsInt(i); }
            }
            class Initialised {
                static class One { int get() { return 1; } }
                static class Hundred extends One { int get() { return 100; } }
                static final One SHARED = new «One¦Hundred»();
                static int of(int i) { return SHARED.get(); }
            }
            """;

    private static final String APP = """
            import dev.sassafras.*;
            import java.lang.instrument.*;
            import java.nio.file.*;
            import java.util.function.*;
            public class App {
                static Instrumentation agent;
                public static void premain(String options, Instrumentation given) { agent = given; }

                static void redefine(String name, String folder) throws Exception {
                    agent.redefineClasses(new ClassDefinition(Class.forName(name), bytes(name, folder)));
                }
                static byte[] bytes(String name, String folder) throws Exception { return Files.readAllBytes(Path.of(folder, name + ".class")); }
                static void rewrite(String name, String folder) throws Exception { Files.write(Path.of("live", name + ".class"), bytes(name, folder)); }

                static void launch(Device device, String name, int[] out) {
                    try {
                        switch (name) {
                            case "Late" -> device.forEach(1, i -> out[i] = out[i] == 0 ? 5 : Late.of(i));
                            case "Constant" -> device.forEach(1, i -> out[i] = Constant.of(i));
                            case "Caught" -> device.forEach(1, i -> out[i] = Caught.of(i));
                            case "Guarded" -> device.forEach(1, i -> out[i] = Guarded.of(i));
                            case "Target" -> device.forEach(1, i -> out[i] = Target.of(i));
                            default -> device.forEach(1, i -> out[i] = Initialised.of(i));
                        }
                    } catch (DeviceException e) {
                        System.out.print(e.getMessage().contains(name + ".") || e.getMessage().contains(name + " ") ? " refused" : e);
                        throw e;
                    }
                }
                static void show(Device device, String name) {
                    int[] out = new int[1];
                    try { launch(device, name, out); System.out.print(" " + out[0]); } catch (DeviceException shown) {}
                }

                public static void main(String[] args) throws Exception {
                    try (Device device = Device.open()) {
                        for (String name : args[1].split(",")) {
                            System.out.print(name);
                            switch (args[0]) {
                                case "redefined" -> {
                                    show(device, name);
                                    redefine(name, "second/classes");
                                    show(device, name);
                                    show(device, name);
                                    redefine(name, "classes");
                                    show(device, name);
                                }
                                case "transformed" -> {
                                    byte[] second = bytes(name, "second/classes");
                                    ClassFileTransformer once = new ClassFileTransformer() {
                                        public byte[] transform(ClassLoader l, String n, Class<?> c, java.security.ProtectionDomain d, byte[] b) {
                                            return n.equals(name) ? second : null;
                                        }
                                    };
                                    Class<?> type = Class.forName(name);
                                    agent.addTransformer(once, true);
                                    agent.retransformClasses(type);
                                    agent.removeTransformer(once);
                                    show(device, name);
                                }
                                case "repeated" -> {
                                    int[] out = new int[1];
                                    try (Resident kept = device.keep(out)) {
                                        for (int round = 0; round < 5; round++) launch(device, name, out);
                                        redefine(name, "second/classes");
                                        launch(device, name, out);
                                    } catch (DeviceException shown) {}
                                    System.out.print(" " + out[0]);
                                }
                                case "rewritten" -> {
                                    Class.forName(name);
                                    rewrite(name, "second/classes");
                                    show(device, name);
                                }
                                case "swapped" -> {
                                    Class.forName(name);
                                    rewrite(name, "second/classes");
                                    redefine(name, "second/classes");
                                    show(device, name);
                                }
                                default -> {
                                    Files.delete(Path.of("live", name + ".class"));
                                    launch(device, name, new int[1]);
                                    rewrite(name, "second/classes");
                                    Class.forName(name);
                                    show(device, name);
                                }
                            }
                            System.out.println();
                        }
                    }
                }
            }
            """;

    private static final String EVERY_EDIT = "Constant,Caught,Guarded,Target";

    private static final String IMAGES = "images";

    private static Project project;

    @BeforeAll
    static void build(@TempDir Path folder) throws IOException {
        project = new Project(folder).source("App", APP).source("Rules", version("$1"));
        project.javac();
        Files.createDirectory(project.file(IMAGES));
        project.sassafras("compile", CLASSES, "-o", IMAGES, "--jdk", Project.THIS_JDK.toString())
                .output();
        new Project(project.file("second")).source("Rules", version("$2")).javac();
        Files.writeString(
                project.file("manifest"),
                "Premain-Class: App\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\n");
        Tools.jdk(project, "jar", "--create --file agent.jar --manifest manifest");
        Tools.placeCompiler(project.file("compiler"));
    }

    private static String version(String group) {
        return RULES.replaceAll("«(.*?)¦(.*?)»", group);
    }

    private static String run(String device, String kernels, String story, String names) {
        project.execute(List.of("cp", "--recursive", "--no-target-directory", CLASSES, "live"))
                .output();
        List<String> arguments = new ArrayList<>(List.of("-javaagent:agent.jar", "-Dsassafras.cache=cache"));
        arguments.addAll(List.of("App", story, names));
        return project.runFrom(List.of("live", kernels), device, arguments.toArray(String[]::new))
                .output();
    }

    private static String each(String names, String outcome) {
        return names.replace(",", outcome + "\n") + outcome + "\n";
    }

    @TestFactory
    Stream<DynamicTest> aStoredKernelIsRefusedWhileItsClassIsRedefined() {
        assertEquals(each(EVERY_EDIT, " 1 100 100 1"), run("jvm", IMAGES, "redefined", EVERY_EDIT));
        return Devices.onEachCompiled(device -> {
            assertEquals(each(EVERY_EDIT, " 1 refused refused 1"), run(device, IMAGES, "redefined", EVERY_EDIT));
        });
    }

    @TestFactory
    Stream<DynamicTest> aRepeatedLaunchNoticesToo() {
        assertEquals("Constant 100\n", run("cpu", "compiler", "repeated", "Constant"));
        return Devices.onEachCompiled(device -> {
            assertEquals("Constant refused 1\n", run(device, IMAGES, "repeated", "Constant"));
        });
    }

    @Test
    void theWorkOfATransformerThatIsGoneStillCounts() {
        assertEquals("Constant 100\n", run("jvm", IMAGES, "transformed", "Constant"));
        assertEquals("Constant refused\n", run("cpu", IMAGES, "transformed", "Constant"));
        assertEquals("Constant refused\n", run("cpu", "compiler", "transformed", "Constant"));
    }

    @Test
    void compilingAtLaunchFollowsARedefinition() {
        String names = "Constant,Guarded";
        assertEquals(each(names, " 1 100 100 1"), run("cpu", "compiler", "redefined", names));
    }

    @Test
    void aMethodThatIsTypedAgainInJshellIsFollowed() throws IOException {
        Files.writeString(project.file("script.jsh"), """
                var device = dev.sassafras.Device.open("cpu");
                int step() { return 1; }
                void show() { System.out.println(device.reduceInt(2, 0, i -> step(), Integer::sum)); }
                show();
                int step() { return 100; }
                show();
                /exit
                """);
        List<String> jshell =
                List.of(Project.THIS_JDK.resolve("bin/jshell").toString(), "-J-Djava.util.prefs.userRoot=.");
        String classPath = "--class-path=compiler:" + Project.RUNTIME;
        assertMentions(
                project.execute(jshell, "-R-Dsassafras.cache=cache", classPath, "script.jsh")
                        .output(),
                "2\n200\n");
    }

    @Test
    void aFileThatIsRewrittenAfterItsClassWasLoadedChangesNothing() {
        assertEquals(each(EVERY_EDIT, " 1"), run("cpu", IMAGES, "rewritten", EVERY_EDIT));
        assertEquals(each("Constant,Target", " 1"), run("cpu", "compiler", "rewritten", "Constant,Target"));
    }

    @Test
    void aNewInitialiserThatNeverRanIsNotBelieved() {
        assertEquals("Initialised 1\n", run("jvm", IMAGES, "swapped", "Initialised"));
        assertEquals("Initialised refused\n", run("cpu", "compiler", "swapped", "Initialised"));
    }

    @Test
    void aClassThatArrivesAfterTheFirstLaunchIsCheckedThen() {
        assertEquals("Late refused\n", run("cpu", IMAGES, "late", "Late"));
    }
}
