package dev.sassafras.tests;

import dev.sassafras.Device;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A user's project in a folder, built and run with the real commands: sources become {@code classes}, and those {@code
 * kernels.jar}. The system property {@code sassafras.test.compiler} names the compiler.
 */
public final class Project {
    public static final String CLASSES = "classes";
    public static final String JAR = "kernels.jar";
    public static final Path THIS_JDK = Path.of(System.getProperty("java.home"));
    public static final Path RUNTIME = location(Device.class);

    private static final String LIBRARIES = RUNTIME + File.pathSeparator + location(Scenario.class);

    private final Path folder;
    private final Path jdk;
    private final List<String> sources = new ArrayList<>();
    private final List<String> environment = new ArrayList<>(List.of("env"));
    private String libraries = LIBRARIES;

    /** Empties the folder, or makes it. */
    public Project(Path folder, Path jdk) {
        this.folder = folder.toAbsolutePath();
        this.jdk = jdk;
        try {
            Files.createDirectories(folder);
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Project(Path folder) {
        this(folder, THIS_JDK);
    }

    public Path file(String name) {
        return folder.resolve(name);
    }

    /** Adds or replaces the source of a class in the unnamed package. */
    public Project source(String className, String text) {
        sources.add(className + ".java");
        try {
            Files.writeString(file(className + ".java"), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    /** Sets an environment variable for its commands from now on. */
    public Project switchingOn(String variable) {
        return setting(variable, "1");
    }

    public Project setting(String variable, String value) {
        environment.add(variable + "=" + value);
        return this;
    }

    public Project library(Path jar) {
        libraries += File.pathSeparator + jar;
        return this;
    }

    /** The class path that it is compiled against. */
    public String libraries() {
        return libraries;
    }

    public Project javac() {
        return javac(17);
    }

    public Project javac(int release) {
        execute(
                        List.of(
                                tool("javac"),
                                "-J-XX:TieredStopAtLevel=1",
                                "--release",
                                String.valueOf(release),
                                "-g",
                                "-encoding",
                                "UTF-8",
                                "-nowarn",
                                "-cp",
                                libraries,
                                "-d",
                                CLASSES),
                        sources.toArray(String[]::new))
                .output();
        return this;
    }

    public Completed tryCompile() {
        return tryCompile(CLASSES, JAR);
    }

    public Completed tryCompile(String input, String output) {
        return sassafras("compile", input, "-o", output, "--class-path", libraries, "--jdk", jdk.toString());
    }

    public Project compile() {
        tryCompile().output();
        return this;
    }

    public Completed sassafras(String... arguments) {
        return execute(List.of(System.getProperty("sassafras.test.compiler")), arguments);
    }

    public Completed run(String device, String... mainAndArguments) {
        return runFrom(List.of(JAR), device, mainAndArguments);
    }

    public Completed runFrom(List<String> classPath, String device, String... mainAndArguments) {
        return execute(
                List.of(
                        tool("java"),
                        "-XX:-OmitStackTraceInFastThrow",
                        "-Dsassafras.device=" + device,
                        "-Dsassafras.strict=true",
                        "-cp",
                        String.join(File.pathSeparator, classPath) + File.pathSeparator + libraries),
                mainAndArguments);
    }

    /** Runs any command in the folder. */
    public Completed execute(List<String> command, String... arguments) {
        return Completed.run(
                folder,
                Stream.of(environment, command, List.of(arguments))
                        .flatMap(List::stream)
                        .toList());
    }

    private String tool(String name) {
        return jdk.resolve("bin").resolve(name).toString();
    }

    public static Path location(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
