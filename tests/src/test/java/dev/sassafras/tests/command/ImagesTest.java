package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Project.JAR;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** An image runs only with the classes that it was made from, and with objects of the types that it knows. */
class ImagesTest {
    private static final String PRICING = """
            static class Rates {
                %s
                int base = 100;
                int price(int i) { return base + %s; }
                static String describe() { return "%s"; }
            }
            static void launch(Device device) {
                Rates rates = new Rates();
                int[] out = new int[2];
                device.forEach(2, i -> out[i] = rates.price(i));
                System.out.println(out[1] + " " + Rates.describe());
            }
            """;

    /** Only reflection says which class the quantity has. */
    private static final String UNSEEN_TYPE = """
            static class Order { Number quantity; }
            %s static void launch(Device device) throws Exception {
                Order order = new Order();
                order.quantity = (Number) Class.forName("java.util.concurrent.atomic.AtomicLong").getConstructor(long.class).newInstance(42);
                int[] out = new int[1];
                device.forEach(1, i -> out[i] = order.quantity.intValue());
                System.out.println(out[0]);
            }
            """;

    /** Only reflection puts the comparator in the JDK's field, so the compiler does not expect its class there. */
    private static final String UNLISTED_COMPARATOR = """
            static class Offset implements java.util.Comparator<String> {
                final int by;
                Offset(int by) { this.by = by; }
                public int compare(String a, String b) { return by; }
            }
            @SuppressWarnings("unchecked")
            static void launch(Device device) throws Exception {
                java.util.TreeMap<String, String> map =
                        new java.util.TreeMap<>().getClass().getConstructor(java.util.Comparator.class).newInstance(new Offset(42));
                int[] out = new int[2];
                device.forEach(2, i -> {
                    java.util.Comparator<? super String> order = i == 0 ? map.comparator() : %s;
                    out[i] = order.compare("a", "b");
                });
                System.out.println(out[0] + " " + out[1]);
            }
            """;

    @TempDir
    Path folder;

    /** Runs newer classes with the image of the older ones. */
    private String afterChangeTo(String members) {
        Project project =
                Apps.classes(folder, PRICING.formatted("", "i", "old")).compile();
        return project.source("App", Apps.source(members))
                .javac()
                .runFrom(List.of(CLASSES, JAR), "cpu", "App")
                .output();
    }

    @Test
    void aChangedMethodMakesTheImageStale() {
        assertMentions(afterChangeTo(PRICING.formatted("", "2 * i", "old")), "refused", "stale", "App$Rates");
    }

    @Test
    void aChangedLayoutMakesTheImageStale() {
        assertMentions(afterChangeTo(PRICING.formatted("long added;", "i", "old")), "refused", "stale", "App$Rates");
    }

    @Test
    void changedOptionsMakeTheImageStale() {
        String annotated = PRICING.replace("static void launch", "@GpuKernel(fastMath = true) static void launch");
        assertMentions(afterChangeTo(annotated.formatted("", "i", "old")), "refused", "stale", "App has changed");
    }

    @Test
    void aStaticFieldThatBecomesVolatileMakesTheImageStale() {
        Project project = Apps.classes(folder, PRICING.formatted("static int extra;", "extra", "old"))
                .compile();
        project.source("App", Apps.source(PRICING.formatted("static volatile int extra;", "extra", "old")));
        assertMentions(
                project.javac().runFrom(List.of(CLASSES, JAR), "cpu", "App").output(), "stale", "App$Rates");
    }

    @Test
    void aChangeToCodeThatNoKernelHoldsDoesNot() {
        assertEquals("101 new\n", afterChangeTo(PRICING.formatted("", "i", "new")));
    }

    @Test
    void aKernelThatWasNeverCompiledIsRefusedExceptOnJvm() {
        Project project = Apps.classes(folder, PRICING.formatted("", "i", "plain"));
        assertMentions(project.runFrom(List.of(CLASSES), "cpu", "App").output(), "refused", "sassafras compile");
        assertEquals(
                "101 plain\n", project.runFrom(List.of(CLASSES), "jvm", "App").output());
    }

    @Test
    void anUnseenTypeIsRefusedWithItsPathAndTypesCuresThat() {
        String refusal = Apps.classes(folder, UNSEEN_TYPE.formatted(""))
                .compile()
                .run("cpu", "App")
                .output();
        assertMentions(refusal, "refused", "quantity", "AtomicLong", "@GpuKernel(types");

        String cure = "@GpuKernel(types = java.util.concurrent.atomic.AtomicLong.class)";
        assertEquals(
                "42\n",
                Apps.classes(folder, UNSEEN_TYPE.formatted(cure))
                        .compile()
                        .run("cpu", "App")
                        .output());
    }

    @TestFactory
    Stream<DynamicTest> aHostObjectOfAnUnlistedClassThatTheKernelAlsoMakesKeepsItsFields() {
        Project unlisted = Apps.classes(folder.resolve("unlisted"), UNLISTED_COMPARATOR.formatted("map.comparator()"));
        assertMentions(unlisted.compile().run("cpu", "App").output(), "refused", "App$Offset");

        Project made = Apps.classes(folder.resolve("made"), UNLISTED_COMPARATOR.formatted("new Offset(7 * i)"))
                .compile();
        return Devices.onEachCompiled(device -> {
            assertEquals("42 7\n", made.run(device, "App").output());
        });
    }

    @TestFactory
    Stream<DynamicTest> twoLoadersOfOneJarShareADeviceAndKeepTheirOwnClassesAndStatics() {
        Project plugin = new Project(folder.resolve("plugin"))
                .source("Plugin", """
                import dev.sassafras.Device;
                public class Plugin implements java.util.function.Function<Device, Object> {
                    record Ticket(int number) {}
                    static int issued;
                    public Object apply(Device device) { return device.map(1, i -> new Ticket(++issued)).get(0); }
                }
                """)
                .javac()
                .compile();
        Project host = Apps.classes(folder.resolve("host"), """
                @SuppressWarnings("unchecked")
                static java.util.function.Function<Device, Object> load() throws Exception {
                    java.net.URL[] jars = {new java.io.File("%s").toURI().toURL()};
                    return (java.util.function.Function<Device, Object>)
                            new java.net.URLClassLoader(jars).loadClass("Plugin").getConstructor().newInstance();
                }
                static void launch(Device device) throws Exception {
                    var first = load();
                    var second = load();
                    for (var plugin : java.util.List.of(first, first, second, first)) {
                        Object ticket = plugin.apply(device);
                        System.out.println(ticket + " " + (ticket.getClass().getClassLoader() == plugin.getClass().getClassLoader()));
                    }
                }
                """.formatted(plugin.file(JAR)));
        return Devices.onEach(device -> {
            assertEquals(
                    "Ticket[number=1] true\nTicket[number=2] true\nTicket[number=1] true\nTicket[number=3] true\n",
                    host.runFrom(List.of(CLASSES), device, "App").output(),
                    device);
        });
    }
}
