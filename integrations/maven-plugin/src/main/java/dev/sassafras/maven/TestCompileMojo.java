package dev.sassafras.maven;

import java.util.List;
import javax.inject.Inject;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.toolchain.ToolchainManager;

/** Compiles the kernels of the test classes. */
@Mojo(
        name = "testCompile",
        defaultPhase = LifecyclePhase.TEST_COMPILE,
        requiresDependencyResolution = ResolutionScope.TEST,
        threadSafe = true)
public final class TestCompileMojo extends KernelsMojo {
    @Parameter(defaultValue = "${maven.test.skip}", readonly = true)
    private boolean testsAreSkipped;

    @Inject
    TestCompileMojo(ToolchainManager toolchains) {
        super(toolchains);
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (testsAreSkipped) {
            getLog().info("Not compiling test kernels");
            return;
        }
        compile(
                project.getBuild().getTestOutputDirectory(),
                List.of(project.getBuild().getOutputDirectory()),
                project.getTestCompileSourceRoots());
    }
}
