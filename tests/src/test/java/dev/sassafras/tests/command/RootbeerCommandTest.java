package dev.sassafras.tests.command;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.trifort.rootbeer.runtime.Rootbeer;

/** {@code sassafras rootbeer}, on a jar of Java 1.3 that has a Rootbeer 1.1 packed inside. */
class RootbeerCommandTest {
    private static final String PROGRAM = """
            import org.trifort.rootbeer.runtime.*;
            public class Old implements Kernel {
                int[] out = new int[3];
                public void gpuMethod() {
                    int id = RootbeerGpu.getThreadId();
                    try {
                        RootbeerGpu.setSharedInteger(50000 * id, id + 1);
                        synchronized (Old.class) { out[id] = RootbeerGpu.getSharedInteger(50000 * id); }
                    } catch (RuntimeException e) {
                        out[id] = -("" + id).length();
                        return;
                    } finally {
                        out[id] *= 10;
                    }
                }
                public static void main(String[] args) {
                    Old kernel = new Old();
                    Context context = new Rootbeer().createDefaultContext();
                    context.run(kernel, new ThreadConfig(3, 1, 3));
                    System.out.println(java.util.Arrays.toString(kernel.out) + " " + context.getStats().size());
                }
            }
            """;
    /** Stand-ins for the packed classes: the members that the program links to, and a kernel that no device can run. */
    private static final List<String> PACKED = List.of(
            "interface Kernel { void gpuMethod(); }",
            "interface Context { void run(Kernel k, ThreadConfig c); java.util.List getStats(); }",
            "class ThreadConfig { public ThreadConfig(int a, int b, int c) {} }",
            "class Rootbeer { public native Context createDefaultContext(); }",
            "class RootbeerGpu { public static native int getThreadId(); public static native int getSharedInteger(int i);"
                    + " public static native void setSharedInteger(int i, int v); }",
            "class SelfTest implements Kernel { public native void gpuMethod(); }");

    private static Project project;

    @BeforeAll
    static void build(@TempDir Path folder) throws IOException {
        project = new Project(folder).source("Old", PROGRAM);
        StringBuilder sources = new StringBuilder("Old.java");
        for (String type : PACKED) {
            String name = type.split(" ")[1];
            project.source(name, "package org.trifort.rootbeer.runtime; public " + type);
            sources.append(" " + name + ".java");
        }
        Tools.ecj(project, "-1.3 " + sources);
        assertMentions(Tools.jdk(project, "javap", "-c classes/Old.class"), "jsr", "getStats:()Ljava/util/List;");
        Tools.jdk(project, "jar", "--create --file in.jar --main-class Old -C classes .");
        Tools.install(project);
        pack(Project.RUNTIME, "lib/sassafras.jar");
        pack(Project.location(Rootbeer.class), "lib/sassafras-rootbeer.jar");
    }

    private static void pack(Path classes, String jar) throws IOException {
        if (Files.isDirectory(classes)) {
            Files.createSymbolicLink(project.file("unpacked"), classes);
            Tools.jdk(project, "jar", "--create --no-compress --file " + jar + " -C unpacked .");
            Files.delete(project.file("unpacked"));
        } else {
            Files.createSymbolicLink(project.file(jar), classes);
        }
    }

    private static String convertAndRun(String flags, String device) {
        Tools.installed(project, "rootbeer --jdk " + Project.THIS_JDK + " in.jar out.jar" + flags)
                .output();
        return Tools.jdk(project, "java", "-Dsassafras.device=" + device + " -jar out.jar");
    }

    @TestFactory
    Stream<DynamicTest> theOutputRunsAloneWithTheSharedMemoryThatWasAskedFor() {
        assertEquals("[10, -10, -10] 1\n", convertAndRun("", "cpu"));
        String flags = " -shared-mem-size 50004 -maxrregcount 32 -computecapability sm_30 -noexceptions -32bit -64bit"
                + " -nodoubles -norecursion -keepmains -disable-class-remapping -remap-sparse";
        return Devices.onEachCompiled(device -> {
            assertEquals("[10, 20, -10] 1\n", convertAndRun(flags, device));
        });
    }

    @Test
    void withoutArrayChecksThereIsLessCode() {
        assertEquals("[10, 20, 30] 1\n", convertAndRun(" -shared-mem-size 100004 -noarraychecks", "cpu"));
        Tools.installed(project, "rootbeer in.jar checked.jar").output();
        int unchecked =
                Tools.installed(project, "inspect out.jar --ptx").output().length();
        assertFalse(unchecked
                >= Tools.installed(project, "inspect checked.jar --ptx")
                        .output()
                        .length());
    }

    @Test
    void aWrongCallWritesNothingAndTheDevicesCanBeListed() {
        for (String call : List.of("in.jar", "in.jar no.jar -fast", "in.jar no.jar -shared-mem-size lots")) {
            Completed refused = Tools.installed(project, "rootbeer " + call);
            assertEquals(2, refused.status(), refused::toString);
        }
        assertEquals(1, Tools.installed(project, "rootbeer Old.java no.jar").status());
        assertFalse(Files.exists(project.file("no.jar")));
        assertMentions(Tools.installed(project, "rootbeer -printdeviceinfo").output(), "cpu");
    }
}
