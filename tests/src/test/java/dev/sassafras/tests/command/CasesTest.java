package dev.sassafras.tests.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Heaps;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each program in {@code cases} prints its {@code .expected} file on every device, in the stress mode too. */
class CasesTest {
    private static final String NEWER_JDK = System.getProperty("sassafras.test.newerJdk", "");

    @TestFactory
    Stream<DynamicTest> onThisJdk() throws IOException {
        return cases(Project.THIS_JDK, "");
    }

    @TestFactory
    Stream<DynamicTest> onANewerJdk() throws IOException {
        assumeTrue(!NEWER_JDK.isEmpty(), "sassafras.test.newerJdk names no JDK");
        return cases(Path.of(NEWER_JDK), "-newer");
    }

    private static Stream<DynamicTest> cases(Path jdk, String suffix) throws IOException {
        boolean hasJava21 = !suffix.isEmpty() || Runtime.version().feature() >= 21;
        List<Path> sources;
        try (Stream<Path> files = Files.walk(Path.of("cases"))) {
            sources = files.filter(file -> file.toString().endsWith(".java") && (hasJava21 || release(file) < 21))
                    .sorted()
                    .toList();
        }
        return sources.stream()
                .map(source -> dynamicTest(source.toString(), () -> {
                    String name = source.getFileName().toString().replace(".java", "");
                    // The jars stay, for scripts/check-ptx.
                    Project project = new Project(Path.of("target", "cases", name + suffix), jdk)
                            .source(name, Files.readString(source))
                            .javac(release(source))
                            .compile();
                    String expected = Files.readString(source.resolveSibling(name + ".expected"));
                    for (String device : Devices.names()) {
                        assertEquals(expected, project.run(device, name).output(), source + " on " + device);
                    }
                    for (String device : suffix.isEmpty() ? Devices.compiledNames() : List.<String>of()) {
                        String stressed = project.run(device, "-D" + Heaps.STRESS_PROPERTY + "=true", name)
                                .output();
                        assertEquals(expected, stressed, source + " in the stress mode on " + device);
                    }
                }));
    }

    private static int release(Path source) {
        return source.getParent().endsWith("java21") ? 21 : 17;
    }
}
