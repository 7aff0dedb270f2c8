package dev.sassafras.tests.command;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The programs in {@code libraries}, which use unchanged jars or other languages, print the same on every device. */
class LibrariesTest {
    private static final Path SOURCES = Path.of("libraries").toAbsolutePath();
    private static final Path PROGRAMS = SOURCES.resolve("programs");
    private static final String NAMES_JARS = "// Jars: ";
    /** All of them take many minutes to compile. */
    private static final String WANTED = System.getProperty(
            "sassafras.test.libraries", "Codecs|CommonsMath|Geometries|Guava|GsonRows|Barcodes|Re2j|Roaring");

    private static final Path JARS = Path.of("target", "library-jars").toAbsolutePath();

    @BeforeAll
    static void fetchJars() {
        Tools.fetchJars(SOURCES.resolve("pom.xml"), JARS);
    }

    /** Each compares its kernels with plain Java itself. */
    @TestFactory
    Stream<DynamicContainer> programsRunUnchanged() {
        return Stream.of(PROGRAMS.toFile().list())
                .map(file -> file.replace(".java", ""))
                .filter(program -> program.matches(WANTED))
                .sorted()
                .map(program -> dynamicContainer(program, Stream.of(program).flatMap(LibrariesTest::runs)));
    }

    private static Stream<DynamicTest> runs(String program) {
        String source = read(PROGRAMS.resolve(program + ".java"));
        String[] jars = source.lines()
                .filter(line -> line.startsWith(NAMES_JARS))
                .flatMap(line -> Stream.of(line.substring(NAMES_JARS.length()).split(" ")))
                .toArray(String[]::new);
        Project project =
                project(program, jars).source(program, source).source("Trial", read(SOURCES.resolve("Trial.java")));
        project.javac().compile();
        return Devices.onEachCompiled(device -> {
            List<String> classPath = new ArrayList<>(List.of(Project.JAR));
            if (source.contains("// Compiles again at launch")) {
                classPath.add(
                        Tools.placeCompiler(project.file("compiler-" + device)).toString());
            }
            project.runFrom(
                            classPath,
                            device,
                            "-Dsassafras.strict=false",
                            "-Dsassafras.cache=" + project.file("cache"),
                            program)
                    .output();
        });
    }

    @TestFactory
    Stream<DynamicTest> anIndexThatLogsDoesSoOnce() {
        Project project = project("Logging", "slf4j-api", "logback-classic", "logback-core")
                .source("Logging", read(SOURCES.resolve("Logging.java")))
                .javac()
                .compile();
        return Devices.onEach(device -> {
            String output =
                    project.run(device, "-Dsassafras.strict=false", "Logging").output();
            assertEquals(2, output.lines().count(), output);
            assertMentions(output, "odd row 3", "[0.0, 1.5, 3.0, 4.5, 6.0, 7.5]");
        });
    }

    @TestFactory
    Stream<DynamicTest> theExampleOnArrowsVectors() {
        Project project = project(
                        "OrderTotals",
                        "arrow-vector",
                        "arrow-memory-core",
                        "arrow-memory-unsafe",
                        "arrow-format",
                        "flatbuffers-java",
                        "jackson-annotations",
                        "slf4j-api")
                .source("OrderTotals", read(Path.of("..", "examples", "arrow", "OrderTotals.java")))
                .javac()
                .compile();
        return Devices.onEach(device -> assertMentions(
                project.run(device, "--add-opens=java.base/java.nio=ALL-UNNAMED", "OrderTotals")
                        .output(),
                "rows 4 and 5: 4.0, null",
                "200000 are null, and the rest come to 2.999994725E7"));
    }

    @TestFactory
    Stream<DynamicTest> kernelsInKotlin() {
        Project project = project("InKotlin", "kotlin-stdlib");
        compileWith(project, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "InKotlin.kt");
        return sameOnEveryDevice(project, "InKotlin");
    }

    @TestFactory
    Stream<DynamicTest> kernelsInScala() throws IOException {
        Project project = project("InScala", "scala-library");
        Files.createDirectory(project.file(Project.CLASSES));
        compileWith(project, "scala.tools.nsc.Main", "-nobootcp", "InScala.scala");
        return sameOnEveryDevice(project, "InScala");
    }

    /** Its lazy values stand on {@code Unsafe} and a latch, and it infers the type of an index. */
    @TestFactory
    Stream<DynamicTest> kernelsInScala3() throws IOException {
        Project project = new Project(Path.of("target", "cases", "InScala3"))
                .library(JARS.resolve("scala-library.jar"))
                .library(JARS.resolve("scala3-library_3.jar"));
        Files.createDirectory(project.file(Project.CLASSES));
        Path source = project.file("InScala.scala").toAbsolutePath();
        Files.writeString(source, read(SOURCES.resolve("InScala.scala")).replace("(i: Int) =>", "i =>"));
        compileWith(project, "dotty.tools.dotc.Main", "-nowarn", source.toString());
        return sameOnEveryDevice(project, "InScala");
    }

    @TestFactory
    Stream<DynamicTest> unsafeOnFieldsAndArrays() {
        Project project = project("Unsafely");
        compileWith(project, "com.sun.tools.javac.Main", "-proc:none", "Unsafely.java");
        return sameOnEveryDevice(project, "Unsafely");
    }

    private static Project project(String program, String... jars) {
        Project project = new Project(Path.of("target", "cases", program));
        Stream.of(jars).forEach(jar -> project.library(JARS.resolve(jar + ".jar")));
        return project;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void compileWith(Project project, String compiler, String option, String source) {
        String java = Project.THIS_JDK.resolve("bin/java").toString();
        project.execute(
                        List.of(java, "-XX:TieredStopAtLevel=1", "-cp", JARS + "/*", compiler, option),
                        "-classpath",
                        project.libraries(),
                        "-d",
                        Project.CLASSES,
                        SOURCES.resolve(source).toString())
                .output();
    }

    private static Stream<DynamicTest> sameOnEveryDevice(Project project, String program) {
        String expected = project.compile().run("jvm", program).output();
        assertFalse(expected.isBlank());
        return Devices.onEach(device -> {
            assertEquals(expected, project.run(device, program).output(), program + " on " + device);
        });
    }
}
