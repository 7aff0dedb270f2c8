package dev.sassafras.integrations;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** One project's life: each test goes on from the one before. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MavenPluginTest {
    private static final String COMPILING = "Compiling the kernels of";

    private static Sample sample;

    @BeforeAll
    static void build() throws Exception {
        sample = new Sample("modules", "maven/my project");
        sample.maven("package")
                .succeeds("Tests run: 1, Failures: 0")
                .mentionsTimes(4, COMPILING)
                .mentionsTimes(0, "no kernels");
    }

    @Test
    @Order(1)
    void everyKindOfJarRunsItsKernels() throws Exception {
        sample.java("-jar", "app/target/app-all.jar").succeeds(Modules.APP_PRINTS);
        sample.java("-jar", "boot/target/boot-1.jar").succeeds(Modules.BOOT_PRINTS);
        sample.shapes(Sample.THIS_JDK, "shapes/target/shapes-1.jar").succeeds(Modules.SHAPES_PRINTS);
        assertTrue(sample.read("app/target/jacoco.exec").contains("com/acme/app/App"));
    }

    @Test
    @Order(1)
    void twoClassLoadersRunKernelsInOneJvm() throws Exception {
        URL[] jar = {sample.file("app/target/app-all.jar").toUri().toURL()};
        for (int copy = 0; copy < 2; copy++) {
            try (URLClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
                Class<?> device = loader.loadClass("dev.sassafras.Device");
                Object cpu = device.getMethod("open", String.class).invoke(null, "cpu");
                Object areas = loader.loadClass("com.acme.app.App")
                        .getMethod("areas", device)
                        .invoke(null, cpu);
                assertEquals(List.of(1, 4, 9), areas);
            }
        }
    }

    @Test
    @Order(1)
    void anotherPlatformRunsOnTheJvmWithOneWarning() throws Exception {
        sample.java("-Dos.arch=aarch64", "-Dsassafras.device=", "-jar", "app/target/app-all.jar")
                .succeeds("jvm [1, 4, 9]", "this is Linux on aarch64")
                .mentionsTimes(1, "WARNING");
    }

    @Test
    @Order(1)
    void aNoexecTemporaryFolderIsNamed() throws Exception {
        Files.createDirectory(sample.file("noexec"));
        String mountThenRun = "mount -t tmpfs -o noexec none noexec && exec \"$@\"";
        List<String> inNamespace =
                List.of("env", "unshare", "--map-root-user", "--mount", "sh", "-c", mountThenRun, "sh");
        assumeTrue(sample.run(inNamespace, "true").status() == 0, "this system gives a test no mounts of its own");
        String java = Sample.THIS_JDK.resolve("bin/java").toString();
        sample.run(
                        inNamespace,
                        java,
                        "-Djava.io.tmpdir=noexec",
                        "-Dsassafras.device=cpu",
                        "-jar",
                        "app/target/app-all.jar")
                .fails(sample.file("noexec") + " is mounted noexec; name another folder with -Djava.io.tmpdir");
    }

    @Test
    @Order(2)
    void onlyKernelsThatAreMissingAreCompiledAgain() throws Exception {
        sample.edit("app/src/main/java/com/acme/app/App.java", "class App {", "class App { // The same bytes.");
        Sample.delete(sample.file("boot/target/classes/META-INF/sassafras"));
        sample.maven("package", "-DskipTests")
                .succeeds(COMPILING + " " + sample.file("boot/target/classes"))
                .mentionsTimes(3, "Kernels are up to date");
    }

    @Test
    @Order(3)
    void aChangeToALibraryReachesItsUsersKernels() throws Exception {
        Modules.editLibrary(sample);
        sample.maven("package", "-Dmaven.test.skip", "--projects=shapes,app").succeeds();
        sample.java("-jar", "app/target/app-all.jar").succeeds(Modules.EDITED_APP_PRINTS);
    }

    @Test
    @Order(3)
    void imagesOfAnEarlierFormatAreCompiledAgainAndADependencysToo() throws Exception {
        Modules.outdate(sample, "shapes/target/classes");
        sample.edit("app/pom.xml", "<dependencies>", """
                <dependencies><dependency>
                  <groupId>old</groupId><artifactId>stored</artifactId><version>1</version>
                  <scope>system</scope><systemPath>%s</systemPath>
                </dependency>
                """.formatted(Modules.OUTDATED_JAR));
        sample.maven("package", "-Dmaven.test.skip", "--projects=shapes,app").succeeds();
        sample.shapes(Sample.THIS_JDK, "shapes/target/shapes-1.jar").succeeds(Modules.SHAPES_PRINTS);
        sample.java("-cp", Modules.OUTDATED_JAR + ":app/target/app-all.jar", "Stored")
                .succeeds(Modules.STORED_PRINTS);
    }

    @Test
    @Order(4)
    @EnabledIfSystemProperty(named = "sassafras.test.thorough", matches = "true")
    void kernelsAreForTheToolchainsJdk() throws Exception {
        assumeFalse(Sample.NEWER_JDK.isEmpty());
        Path jdk = Path.of(Sample.NEWER_JDK);
        sample.shapes(jdk, "shapes/target/shapes-1.jar").fails("the JDK that it was compiled for");
        Files.writeString(sample.file("toolchains.xml"), """
                <toolchains><toolchain>
                  <type>jdk</type><configuration><jdkHome>%s</jdkHome></configuration>
                </toolchain></toolchains>
                """.formatted(jdk));
        sample.maven("package", "--projects=shapes", "-Ptoolchain", "--toolchains=toolchains.xml")
                .succeeds();
        sample.shapes(jdk, "shapes/target/shapes-1.jar").succeeds(Modules.SHAPES_PRINTS);
    }

    @Test
    @Order(5)
    void anErrorHasItsFileAndLine() throws Exception {
        Modules.breakKernel(sample);
        String place = "[ERROR] " + sample.file(Modules.SQUARES) + ":[" + Modules.BROKEN_LINE + "] ";
        sample.maven("compile", "--projects=shapes").fails(place, "cannot run on a device", "help: ");
    }

    @Test
    @Order(6)
    @EnabledIfSystemProperty(named = "sassafras.test.thorough", matches = "true")
    void anotherPlatformBuildsWithAWarning() throws Exception {
        sample.maven("compile", "--projects=shapes", "-Dos.arch=aarch64")
                .succeeds("[WARNING] Kernels are not compiled");
    }

    @Test
    @Order(7)
    @EnabledIfSystemProperty(named = "sassafras.test.thorough", matches = "true")
    void aRuntimeOfAnotherVersionIsRefused() throws Exception {
        Path other =
                Files.copy(LocalRepository.file("sassafras-runtime", ".jar"), sample.file("sassafras-runtime-9.9.jar"));
        sample.edit(
                "pom.xml", "</dependency>", "<scope>system</scope><systemPath>" + other + "</systemPath></dependency>");
        sample.maven("compile", "--projects=shapes").fails("but sassafras-runtime has 9.9");
    }
}
