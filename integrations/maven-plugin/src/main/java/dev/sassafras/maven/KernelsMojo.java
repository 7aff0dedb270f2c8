package dev.sassafras.maven;

import dev.sassafras.buildsupport.Compilation;
import dev.sassafras.buildsupport.Diagnostic;
import dev.sassafras.buildsupport.KernelCompiler;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/** Compiles the kernels of one folder of classes into that folder, from where every kind of packaging takes them. */
abstract class KernelsMojo extends AbstractMojo {
    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    private MavenSession session;

    /** The home of the JDK that the program will run on. The default is the toolchain's JDK, or else Maven's own. */
    @Parameter(property = "sassafras.jdk")
    private File jdk;

    /** Compiles no kernels. */
    @Parameter(property = "sassafras.skip", defaultValue = "false")
    private boolean skip;

    private final ToolchainManager toolchains;

    KernelsMojo(ToolchainManager toolchains) {
        this.toolchains = toolchains;
    }

    final void compile(String classes, List<String> ownLibraries, List<String> sourceRoots)
            throws MojoExecutionException, MojoFailureException {
        Path folder = Path.of(classes);
        if (skip || !Files.isDirectory(folder)) {
            getLog().info(skip ? "Not compiling kernels" : "No classes to compile kernels from");
            return;
        }
        try {
            compileIfStale(
                    new Compilation(folder, classPath(ownLibraries), jdkHome(), folder),
                    sourceRoots.stream().map(Path::of).toList());
        } catch (IOException | UncheckedIOException e) {
            throw new MojoExecutionException("Cannot compile the kernels: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("Interrupted while compiling the kernels", e);
        }
    }

    private void compileIfStale(Compilation compilation, List<Path> sourceRoots)
            throws IOException, InterruptedException, MojoFailureException {
        String name = compilation.classes().getFileName() + ".stamp";
        Stamp stamp = new Stamp(Path.of(project.getBuild().getDirectory(), "sassafras", name), compilation);
        if (stamp.isCurrent()) {
            getLog().info("Kernels are up to date");
            return;
        }
        getLog().info("Compiling the kernels of " + compilation.classes());
        Path cache = Path.of(session.getLocalRepository().getBasedir(), ".cache", "sassafras");
        List<String> errors = new ArrayList<>();
        boolean succeeded = KernelCompiler.run(compilation, cache, diagnostic -> {
            String text = describe(diagnostic, sourceRoots);
            switch (diagnostic.severity()) {
                case "error" -> errors.add(text);
                case "warning" -> getLog().warn(text);
                default -> getLog().info(text);
            }
        });
        if (!succeeded) {
            throw new MojoFailureException("Kernel compilation failure\n" + String.join("\n", errors));
        }
        if (KernelCompiler.runsHere()) {
            stamp.write();
        }
    }

    /** In the form of Maven's compiler plugin, which editors turn into links. */
    private static String describe(Diagnostic diagnostic, List<Path> sourceRoots) {
        String source = diagnostic.sourceIn(sourceRoots);
        String line = diagnostic.line() == null ? "" : "[" + diagnostic.line() + "]";
        return (source == null ? "" : source + ":" + line + " ") + diagnostic.text();
    }

    private List<Path> classPath(List<String> ownLibraries) {
        List<Path> entries = new ArrayList<>(ownLibraries.stream().map(Path::of).toList());
        project.getArtifacts().stream()
                .filter(artifact -> artifact.getArtifactHandler().isAddedToClasspath() && artifact.getFile() != null)
                .forEach(artifact -> entries.add(artifact.getFile().toPath()));
        return entries;
    }

    private Path jdkHome() throws IOException {
        if (jdk != null) {
            return jdk.toPath();
        }
        Toolchain toolchain = toolchains.getToolchainFromBuildContext("jdk", session);
        if (toolchain == null) {
            return Path.of(System.getProperty("java.home"));
        }
        String java = toolchain.findTool("java");
        if (java == null) {
            throw new IOException("the toolchain " + toolchain + " has no bin/java");
        }
        return Path.of(java).getParent().getParent();
    }
}
