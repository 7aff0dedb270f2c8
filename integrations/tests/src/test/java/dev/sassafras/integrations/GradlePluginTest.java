package dev.sassafras.integrations;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** One project's life, with both of Gradle's caches on: each test goes on from the one before. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GradlePluginTest {
    private static final String VERSION = System.getProperty("sassafras.test.gradle", "9.3.1");
    private static final Path GRADLES =
            Path.of("../../build/gradle").toAbsolutePath().normalize();

    /** Without {@code bootJar}, after whose first run Spring's own plugin voids the configuration cache. */
    private static final String[] BUILD = {":app:test", "shadowJar"};

    private static Sample sample;

    @BeforeAll
    static void build() throws Exception {
        Sample.delete(Path.of("target", "gradle"));
        sample = new Sample("modules", "gradle/my project");
        sample.run(List.of(
                        GRADLES.resolve("../../scripts/fetch-gradle")
                                .normalize()
                                .toString(),
                        VERSION))
                .succeeds();
        gradle(sample, BUILD)
                .succeeds(":app:compileTestKernels\n", "Configuration cache entry stored")
                .mentionsTimes(0, "no kernels");
    }

    @AfterAll
    static void stopDaemon() throws Exception {
        gradle(sample, "--stop").succeeds();
    }

    /** A home of their own keeps these builds, and {@code --stop}, away from the developer's daemons. */
    private static Sample.Output gradle(Sample project, String... arguments) throws Exception {
        return project.run(
                List.of(
                        GRADLES.resolve(VERSION + "/bin/gradle").toString(),
                        "--gradle-user-home=" + GRADLES.resolve("home"),
                        "--console=plain",
                        "--configuration-cache",
                        "--build-cache",
                        "-Dorg.gradle.jvmargs=" + Sample.SHORT_RUN,
                        "-Dorg.gradle.daemon.idletimeout=120000",
                        "-Dmaven.repo.local=" + LocalRepository.FOLDER,
                        "-Dsassafras.version=" + LocalRepository.VERSION),
                arguments);
    }

    @Test
    @Order(1)
    void everyKindOfJarRunsItsKernels() throws Exception {
        sample.java("-jar", "app/build/libs/app-all.jar").succeeds(Modules.APP_PRINTS);
        sample.java("-cp", "app/build/libs/app-all.jar", "More").succeeds("[0, 1, 4]");
        gradle(sample, "bootJar").succeeds();
        sample.java("-jar", "boot/build/libs/boot.jar").succeeds(Modules.BOOT_PRINTS);
        sample.shapes(Sample.THIS_JDK, "shapes/build/libs/shapes.jar").succeeds(Modules.SHAPES_PRINTS);
        assertTrue(sample.read("app/build/jacoco/test.exec").contains("com/acme/app/App"));
    }

    @Test
    @Order(2)
    void anUnchangedBuildDoesNothing() throws Exception {
        gradle(sample, BUILD).succeeds("Reusing configuration cache").mentionsTimes(3, "Kernels UP-TO-DATE");
    }

    @Test
    @Order(3)
    void aCopyElsewhereTakesItsKernelsFromTheBuildCache() throws Exception {
        Sample copy = new Sample("modules", "gradle/a copy");
        gradle(copy, "shadowJar").succeeds().mentionsTimes(2, "compileKernels FROM-CACHE");
        copy.java("-jar", "app/build/libs/app-all.jar").succeeds(Modules.APP_PRINTS);
    }

    @Test
    @Order(4)
    void aChangeToALibraryReachesItsUsersKernels() throws Exception {
        Modules.editLibrary(sample);
        gradle(sample, "shadowJar").succeeds(":app:compileJava UP-TO-DATE");
        sample.java("-jar", "app/build/libs/app-all.jar").succeeds(Modules.EDITED_APP_PRINTS);
    }

    @Test
    @Order(4)
    void imagesOfAnEarlierFormatAreCompiledAgainAndADependencysToo() throws Exception {
        Modules.outdate(sample, "shapes/build/sassafras/main");
        sample.edit(
                "app/build.gradle",
                "dependencies {",
                "dependencies { implementation files('%s')".formatted(Modules.OUTDATED_JAR));
        gradle(sample, "shadowJar").succeeds();
        sample.shapes(Sample.THIS_JDK, "shapes/build/libs/shapes.jar").succeeds(Modules.SHAPES_PRINTS);
        sample.java("-cp", "app/build/libs/app-all.jar", "Stored").succeeds(Modules.STORED_PRINTS);
    }

    @Test
    @Order(5)
    @EnabledIfSystemProperty(named = "sassafras.test.thorough", matches = "true")
    void kernelsAreForTheToolchainsJdk() throws Exception {
        assumeFalse(Sample.NEWER_JDK.isEmpty());
        Path jdk = Path.of(Sample.NEWER_JDK);
        String release = Files.readString(jdk.resolve("release")).replaceAll("(?s).*JAVA_VERSION=\"([0-9]+).*", "$1");
        gradle(sample, ":shapes:jar", "-Ptoolchain=" + release, "-Dorg.gradle.java.installations.paths=" + jdk)
                .succeeds();
        sample.shapes(jdk, "shapes/build/libs/shapes.jar").succeeds(Modules.SHAPES_PRINTS);
    }

    @Test
    @Order(6)
    void anErrorHasItsFileAndLine() throws Exception {
        Modules.breakKernel(sample);
        String place = sample.file(Modules.SQUARES) + ":" + Modules.BROKEN_LINE + ": error: ";
        gradle(sample, "shadowJar").fails(place, "cannot run on a device", "help: ");
    }
}
