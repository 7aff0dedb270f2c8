package dev.sassafras.tests.command;

import static dev.sassafras.tests.Texts.assertMentions;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A library of which only the likely part is compiled, and launches that need another part. */
class LargeLibraryTest {
    private static final String APP = """
            static void launch(Device device) throws Exception {
                Library.Step[] steps = new Library.Step[Integer.getInteger("steps", 1)];
                for (int k = 0; k < steps.length; k++) {
                    steps[k] = (Library.Step) Class.forName("Library$Step" + k).getConstructor().newInstance();
                }
                int far = Integer.getInteger("far", 0);
                Library.First first = Library.first();
                int[] out = new int[1000];
                IndexKernel kernel = i -> out[i] = i < far ? first.run(i) : steps[i % steps.length].run(i);
                var handedBack = device.forEach(out.length, kernel).handedBack();
                int[] got = out.clone();
                java.util.stream.IntStream.range(0, out.length).forEach(kernel::run);
                System.out.println(java.util.Arrays.equals(got, out) + " " + handedBack);
            }
            """;

    @TempDir
    static Path folder;

    private static Project project;
    private static Path compiler;

    /** {@code Step0} is expected, and the other steps are not. {@code Far} lies behind three guesses at a class. */
    @BeforeAll
    static void build() throws IOException {
        String library = "public class Library { public interface Step { int run(int i); }"
                + repeat(
                        30,
                        k -> "public static class Step" + k
                                + " implements Step { public int run(int i) { return m0(i); }"
                                + repeat(20, m -> "int m" + m + "(int i) { return m" + (m + 1) + "(i + 1); }")
                                + "int m20(int i) { return i * " + k + "; } }")
                + """
                public static First first() { return new Only(); }
                public interface First { int run(int i); }
                interface Second { int run(int i); }
                interface Third { int run(int i); }
                public static class Only implements First {
                    Step usual = new Step0();
                    Second next = new Near();
                    public int run(int i) { return next.run(i); }
                }
                static class Near implements Second { Third next = new Far(); public int run(int i) { return next.run(i); } }
                static class Far implements Third { public int run(int i) { return -i; } }
                static class Other implements First, Second, Third { public int run(int i) { return 0; } }
                }""";
        Path classes = new Project(folder.resolve("library"))
                .source("Library", library)
                .javac()
                .file(Project.CLASSES);
        project = new Project(folder.resolve("app")).library(classes).source("App", Apps.source(APP));
        project.javac().compile();
        compiler = Tools.placeCompiler(folder.resolve("compiler"));
    }

    private static String repeat(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(joining("\n"));
    }

    private static String run(Path cache, String option) {
        List<String> classPath = cache == null ? List.of(Project.JAR) : List.of(Project.JAR, compiler.toString());
        return project.runFrom(
                        classPath, "cpu", "-Dsassafras.strict=false", "-Dsassafras.cache=" + cache, option, "App")
                .output();
    }

    private static List<Object> entries(Path cache) throws IOException {
        try (Stream<Path> files = Files.list(cache)) {
            List<Path> kernels =
                    files.filter(file -> file.toString().endsWith(".kernel")).toList();
            return kernels.isEmpty() ? List.of() : List.of(Files.getAttribute(kernels.get(0), "unix:ino"));
        }
    }

    @Test
    void whatWasLeftOutIsHandedBackWithoutTheCompiler() {
        assertEquals("true {}\n", run(null, "-Dfar=0"));
        assertMentions(run(null, "-Dfar=500"), "true {Library$Far.run", "left out", "=500}");
        assertMentions(run(null, "-Dsteps=30"), "true {", "no code", "sassafras.jar");
    }

    @Test
    void methodsThatManyIndicesNeedAreCompiledOnce(@TempDir Path cache) throws IOException {
        String few = run(cache, "-Dfar=2");
        assertMentions(few, "true {Library$Far.run", "=2}");
        assertFalse(few.contains("sassafras.jar"), few);
        assertEquals(List.of(), entries(cache));

        assertEquals("true {}\n", run(cache, "-Dfar=500"));
        List<Object> first = entries(cache);
        assertEquals("true {}\n", run(cache, "-Dfar=500"));
        assertEquals(1, first.size());
        assertEquals(first, entries(cache));
    }

    @Test
    void theClassesThatALaunchMeetsGetCode(@TempDir Path cache) {
        assertEquals("true {}\n", run(cache, "-Dsteps=30"));
    }
}
