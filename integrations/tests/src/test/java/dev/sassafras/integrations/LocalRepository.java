package dev.sassafras.integrations;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A local Maven repository with the jars that this build has just made. All other groups are links into the
 * developer's, so nothing is downloaded twice and no Sassafras is installed there.
 */
final class LocalRepository {
    static final String VERSION = System.getProperty("sassafras.test.version");
    static final Path FOLDER = Path.of("target", "repository").toAbsolutePath();

    private static final Map<String, String> FOLDERS_OF_ARTIFACTS = Map.of(
            "sassafras-parent", "../..",
            "sassafras-runtime", "../../java-api",
            "sassafras", "../compiler",
            "sassafras-build-support", "../build-support",
            "sassafras-maven-plugin", "../maven-plugin",
            "sassafras-gradle-plugin", "../gradle-plugin",
            "dev.sassafras.gradle.plugin", "../gradle-marker",
            "sassafras-spark", "../spark");

    static {
        try {
            fill();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private LocalRepository() {}

    static Path file(String artifact, String extension) {
        return FOLDER.resolve(Path.of("dev/sassafras", artifact, VERSION, artifact + "-" + VERSION + extension));
    }

    private static void fill() throws IOException {
        Sample.delete(FOLDER);
        for (Map.Entry<String, String> each : FOLDERS_OF_ARTIFACTS.entrySet()) {
            Path pom = file(each.getKey(), ".pom");
            Path jar = file(each.getKey(), ".jar");
            Path built = Path.of(each.getValue(), "target").resolve(jar.getFileName());
            Files.createDirectories(pom.getParent());
            Files.copy(Path.of(each.getValue(), "pom.xml"), pom);
            if (Files.exists(built)) {
                Files.copy(built, jar);
            }
        }
        try (Stream<Path> groups = Files.list(Path.of(System.getProperty("sassafras.test.localRepository")))) {
            for (Path group : groups.toList()) {
                if (!group.endsWith("dev") && !group.endsWith(".cache")) {
                    Files.createSymbolicLink(FOLDER.resolve(group.getFileName()), group);
                }
            }
        }
    }
}
