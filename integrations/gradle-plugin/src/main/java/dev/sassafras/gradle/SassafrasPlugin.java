package dev.sassafras.gradle;

import dev.sassafras.buildsupport.KernelCompiler;
import java.io.File;
import java.util.Map;
import java.util.concurrent.Callable;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Adds the runtime as a dependency, and to each source set a {@link CompileKernels} task whose output joins its own. */
public final class SassafrasPlugin implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        project.getPluginManager().apply(JavaPlugin.class);
        project.getDependencies()
                .add(
                        JavaPlugin.IMPLEMENTATION_CONFIGURATION_NAME,
                        "dev.sassafras:sassafras-runtime:" + KernelCompiler.version());
        JavaPluginExtension java = project.getExtensions().getByType(JavaPluginExtension.class);
        java.getSourceSets().configureEach(sources -> addTask(project, java, sources));
    }

    private static void addTask(Project project, JavaPluginExtension java, SourceSet sources) {
        JavaToolchainService toolchains = project.getExtensions().getByType(JavaToolchainService.class);
        Provider<Directory> folder = project.getLayout().getBuildDirectory().dir("sassafras/" + sources.getName());
        TaskProvider<CompileKernels> task = project.getTasks()
                .register(sources.getCompileTaskName("kernels"), CompileKernels.class, kernels -> {
                    kernels.setDescription("Compiles the kernels of the " + sources.getName() + " classes.");
                    kernels.getClasses().from(sources.getOutput().getClassesDirs());
                    kernels.getClasspath().from((Callable<FileCollection>) () -> classPath(project, sources));
                    kernels.getJavaLauncher().convention(toolchains.launcherFor(java.getToolchain()));
                    kernels.getDestinationDirectory().convention(folder);
                    kernels.getSourceRoots()
                            .from(project.provider(() -> sources.getAllSource().getSrcDirs()));
                    kernels.getCompilerCache()
                            .set(new File(project.getGradle().getGradleUserHomeDir(), "caches/sassafras"));
                });
        sources.getOutput().dir(Map.of("builtBy", task), folder);
    }

    /** Kernels hold their libraries' code, so where two versions of one are resolved, the one that runs comes first. */
    private static FileCollection classPath(Project project, SourceSet sources) {
        FileCollection compile = project.getConfigurations().getByName(sources.getCompileClasspathConfigurationName());
        FileCollection runtime = project.getConfigurations().getByName(sources.getRuntimeClasspathConfigurationName());
        return project.files(sources.getCompileClasspath().minus(compile), runtime, compile);
    }
}
