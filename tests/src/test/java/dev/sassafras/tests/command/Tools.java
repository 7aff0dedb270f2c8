package dev.sassafras.tests.command;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** The commands that a user has beside {@code javac}, run in a project's folder. */
final class Tools {
    private Tools() {}

    /** The arguments are separated by spaces. */
    static String jdk(Project project, String tool, String arguments) {
        String quick = (tool.equals("java") ? "" : "-J") + "-XX:TieredStopAtLevel=1";
        return project.execute(List.of(Project.THIS_JDK.resolve("bin").resolve(tool) + "", quick), arguments.split(" "))
                .output();
    }

    /** Eclipse's compiler. */
    static void ecj(Project project, String arguments) {
        List<String> ecj = List.of(
                Project.THIS_JDK.resolve("bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "org.eclipse.jdt.internal.compiler.batch.Main",
                "-nowarn",
                "-proc:none",
                "-cp",
                project.libraries(),
                "-d",
                Project.CLASSES);
        project.execute(ecj, arguments.split(" ")).output();
    }

    /** Copies the dependencies of a pom into a folder, under names without their versions. */
    static void fetchJars(Path pom, Path folder) {
        new Project(folder)
                .execute(
                        List.of("mvn", "--batch-mode", "--quiet", "dependency:copy-dependencies"),
                        "--file=" + pom.toAbsolutePath(),
                        "-DincludeScope=runtime",
                        "-Dmdep.stripVersion",
                        "-DoutputDirectory=" + folder)
                .output();
    }

    /** Puts the command in {@code bin}, with the runtime jar beside it in {@code lib}. */
    static void install(Project project) throws IOException {
        Path command = Files.createDirectory(project.file("bin")).resolve("sassafras");
        Files.copy(Path.of(System.getProperty("sassafras.test.compiler")), command, StandardCopyOption.COPY_ATTRIBUTES);
        Path runtime = Files.createDirectory(project.file("lib")).resolve("sassafras-runtime.jar");
        Files.createSymbolicLink(runtime, Project.RUNTIME);
    }

    /** Makes a folder hold the compiler as {@code sassafras.jar} does, for the class path. */
    static Path placeCompiler(Path folder) throws IOException {
        Path natives = Files.createDirectories(folder.resolve("dev/sassafras/native/linux-x86_64"));
        Files.createSymbolicLink(
                natives.resolve("sassafras"),
                Path.of(System.getProperty("sassafras.test.compiler")).toAbsolutePath());
        return folder;
    }

    static Completed installed(Project project, String arguments) {
        return project.execute(List.of(project.file("bin/sassafras").toString()), arguments.split(" "));
    }
}
