package dev.sassafras.tests.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Heaps;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each program in {@code cases} prints its {@code .expected} file on every device, in the stress mode too. */
class CasesTest {
    private static final String NEWER_JDK = System.getProperty("sassafras.test.newerJdk", "");

    @TestFactory
    Stream<DynamicContainer> onThisJdk() throws IOException {
        return cases(Project.THIS_JDK, "");
    }

    @TestFactory
    Stream<DynamicContainer> onANewerJdk() throws IOException {
        assumeTrue(!NEWER_JDK.isEmpty(), "sassafras.test.newerJdk names no JDK");
        return cases(Path.of(NEWER_JDK), "-newer");
    }

    private static Stream<DynamicContainer> cases(Path jdk, String suffix) throws IOException {
        int feature = Integer.parseInt(
                Files.readString(jdk.resolve("release")).replaceFirst("(?s).*JAVA_VERSION=\"(\\d+).*", "$1"));
        List<Path> sources;
        try (Stream<Path> files = Files.walk(Path.of("cases"))) {
            sources = files.filter(file -> file.toString().endsWith(".java") && release(file) <= feature)
                    .sorted()
                    .toList();
        }
        return sources.stream().map(source -> dynamicContainer(source.toString(), runs(source, jdk, suffix)));
    }

    /** The first run builds the program, so that one which does not compile stops no other. */
    private static Stream<DynamicTest> runs(Path source, Path jdk, String suffix) {
        String name = source.getFileName().toString().replace(".java", "");
        AtomicReference<Project> built = new AtomicReference<>();
        return Devices.onEach(device -> {
            if (built.get() == null) {
                // The jars stay, for scripts/check-ptx.
                built.set(new Project(Path.of("target", "cases", name + suffix), jdk)
                        .source(name, Files.readString(source))
                        .javac(release(source))
                        .compile());
            }
            String expected = Files.readString(source.resolveSibling(name + ".expected"));
            assertEquals(expected, built.get().run(device, name).output(), source + " on " + device);
            if (suffix.isEmpty() && !device.equals("jvm")) {
                String stressed = built.get()
                        .run(device, "-D" + Heaps.STRESS_PROPERTY + "=true", name)
                        .output();
                assertEquals(expected, stressed, source + " in the stress mode on " + device);
            }
        });
    }

    private static int release(Path source) {
        String folder = source.getParent().getFileName().toString();
        return folder.startsWith("java") ? Integer.parseInt(folder.substring("java".length())) : 17;
    }
}
