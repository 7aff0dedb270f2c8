package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Project.JAR;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kernels in class loaders that come and go, shadow each other, or lack a class. */
class LoadersTest {
    private static final String PLUGIN = """
            import dev.sassafras.Device;
            import java.util.List;
            import java.util.function.IntSupplier;
            public class Plugin {
                interface Shape extends IntSupplier { int area(); default int getAsInt() { return 0; } }
                record Square(int side) implements Shape { public int area() { return side * side; } }
                record Optional() implements Shape { public int area() { return 1; } }
                public static Object shape() { return new Square(%d); }
                public static Object area(Device device, Object shape) {
                    return device.map(List.of(shape), s -> s instanceof Shape known ? known.area() + %<d : ((IntSupplier) s).getAsInt()).get(0);
                }
            }
            """;

    /** {@code load} looks in its own place first for classes, but not for resources, as many containers do. */
    private static final String HOST = """
            static Class<?> load(String place) throws Exception {
                return new java.net.URLClassLoader(new java.net.URL[] {new java.io.File(place).toURI().toURL()}) {
                    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                        if (!name.startsWith("Plugin")) return super.loadClass(name, resolve);
                        return findLoadedClass(name) != null ? findLoadedClass(name) : findClass(name);
                    }
                }.loadClass("Plugin");
            }
            static Object area(Device device, Class<?> kernel, Class<?> data) throws Exception {
                try {
                    return kernel.getMethod("area", Device.class, Object.class).invoke(null, device, data.getMethod("shape").invoke(null));
                } catch (java.lang.reflect.InvocationTargetException e) {
                    throw (Exception) e.getCause();
                }
            }
            static void launch(Device device) throws Exception {
                String place = "%s";
                %s
            }
            """;

    private static final String PRINT_AREA =
            "Class<?> plugin = load(place); System.out.println(area(device, plugin, plugin));";

    private static Project plugin;

    @TempDir
    Path folder;

    @BeforeAll
    static void compilePlugin(@TempDir Path shared) {
        plugin = new Project(shared)
                .source("Plugin", PLUGIN.formatted(3))
                .javac()
                .compile();
    }

    private String run(String statements, String... moreClassPath) {
        Project host = Apps.classes(folder.resolve("host"), HOST.formatted(plugin.file(JAR), statements));
        List<String> classPath = new ArrayList<>(List.of(moreClassPath));
        classPath.add(CLASSES);
        return host.runFrom(classPath, "cpu", "App").output();
    }

    @Test
    void anOpenDeviceDoesNotKeepALoaderAlive() {
        assertEquals("12\nnull\n", run(PRINT_AREA + """
                var watched = new java.lang.ref.WeakReference<>(plugin.getClassLoader());
                plugin = null;
                System.gc();
                System.out.println(watched.get());
                """));
    }

    @Test
    void anotherLoadersClassOfTheSameNameIsAnotherType() {
        assertMentions(
                run("area(device, load(place), load(place));"), "refused", "Plugin$Square at items[0]", "loader");
    }

    @Test
    void aClassIsCheckedAgainstItsOwnBytesAndImageThoughAParentHasOthers() {
        Project other = new Project(folder.resolve("other"))
                .source("Plugin", PLUGIN.formatted(5))
                .javac()
                .compile();
        assertEquals("12\n", run(PRINT_AREA, other.file(JAR).toString()));
    }

    @Test
    void aSubtypeThatIsAbsentAtRunTimeDoesNoHarm() throws IOException {
        Path jar = Files.copy(plugin.file(JAR), folder.resolve("slim.jar"));
        try (FileSystem entries = FileSystems.newFileSystem(jar)) {
            Files.delete(entries.getPath("Plugin$Optional.class"));
        }
        assertEquals("12\n", run("place = \"" + jar + "\";" + PRINT_AREA));
    }
}
