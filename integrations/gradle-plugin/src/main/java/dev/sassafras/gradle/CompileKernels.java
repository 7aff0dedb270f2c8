package dev.sassafras.gradle;

import dev.sassafras.buildsupport.Compilation;
import dev.sassafras.buildsupport.Diagnostic;
import dev.sassafras.buildsupport.KernelCompiler;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.DuplicatesStrategy;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.SkipWhenEmpty;
import org.gradle.api.tasks.TaskAction;
import org.gradle.jvm.toolchain.JavaInstallationMetadata;
import org.gradle.jvm.toolchain.JavaLauncher;

/** Compiles the kernels of some classes. The compiler is part of the task's implementation, and so of its cache key. */
@CacheableTask
public abstract class CompileKernels extends DefaultTask {
    /** Returns the folders of the classes whose kernels are compiled. */
    @InputFiles
    @SkipWhenEmpty
    @IgnoreEmptyDirectories
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getClasses();

    /** Returns the libraries that the kernels may call. */
    @Classpath
    public abstract ConfigurableFileCollection getClasspath();

    /** Returns the JDK that the program will run on, which is the project's toolchain unless it is set. */
    @Internal("The JDK's release stands for it")
    public abstract Property<JavaLauncher> getJavaLauncher();

    /** Returns the folder that gets the compiled kernels, as resources. */
    @OutputDirectory
    public abstract DirectoryProperty getDestinationDirectory();

    /** Kernels hold the JDK's code, so its exact release counts, where Gradle would compare only the feature number. */
    @Input
    protected String getJdkRelease() {
        JavaInstallationMetadata jdk = getJavaLauncher().get().getMetadata();
        return jdk.getVendor() + " " + jdk.getJavaRuntimeVersion();
    }

    /** Keeps the empty output of a machine that cannot compile from those that share its build cache. */
    @Input
    protected boolean getCompilerRunsHere() {
        return KernelCompiler.runsHere();
    }

    @Internal
    protected abstract ConfigurableFileCollection getSourceRoots();

    @Internal
    protected abstract DirectoryProperty getCompilerCache();

    @Inject
    protected abstract FileSystemOperations getFileSystem();

    @TaskAction
    protected void compile() throws IOException, InterruptedException {
        Path jdk = getJavaLauncher()
                .get()
                .getMetadata()
                .getInstallationPath()
                .getAsFile()
                .toPath();
        Path output = getDestinationDirectory().get().getAsFile().toPath();
        Compilation compilation = new Compilation(classesInOneFolder(), paths(getClasspath()), jdk, output);
        List<Path> sourceRoots = paths(getSourceRoots());
        List<String> errors = new ArrayList<>();
        boolean succeeded = KernelCompiler.run(
                compilation, getCompilerCache().get().getAsFile().toPath(), diagnostic -> {
                    String text = describe(diagnostic, sourceRoots);
                    switch (diagnostic.severity()) {
                        case "error" -> errors.add(text);
                        case "warning" -> getLogger().warn(text);
                        default -> getLogger().lifecycle(text);
                    }
                });
        if (!succeeded) {
            errors.forEach(getLogger()::error);
            throw new GradleException("Kernel compilation failed; see the compiler's output for details.");
        }
    }

    /** Each language has a folder of its own, and the compiler takes them as one program. */
    private Path classesInOneFolder() {
        List<Path> folders = paths(getClasses()).stream().filter(Files::exists).toList();
        if (folders.size() == 1) {
            return folders.get(0);
        }
        getFileSystem()
                .sync(copy ->
                        copy.from(folders).into(getTemporaryDir()).setDuplicatesStrategy(DuplicatesStrategy.EXCLUDE));
        return getTemporaryDir().toPath();
    }

    /** In javac's form, which editors turn into links. */
    private static String describe(Diagnostic diagnostic, List<Path> sourceRoots) {
        String source = diagnostic.sourceIn(sourceRoots);
        String line = diagnostic.line() == null ? "" : ":" + diagnostic.line();
        return (source == null ? "" : source + line + ": ") + diagnostic.severity() + ": " + diagnostic.text();
    }

    private static List<Path> paths(FileCollection files) {
        return files.getFiles().stream().map(File::toPath).toList();
    }
}
