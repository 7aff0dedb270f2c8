package dev.sassafras.tests;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sassafras.Device;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * The devices under test: those in the system property {@code sassafras.test.devices}, separated by commas, or else
 * {@code jvm}, {@code cpu} and, if there is one, {@code gpu}. Without a GPU among them, each test's run on {@code gpu} is
 * reported as skipped. Each is opened once, so every test also shows that the ones before it left the device usable.
 */
public final class Devices {
    static final String NO_GPU = "no GPU is under test";

    private static final Map<String, Device> OPEN = new ConcurrentHashMap<>();
    private static final List<String> NAMES = find();

    static {
        // A test would pass just as well if the JVM ran its kernel.
        System.setProperty("sassafras.strict", "true");
    }

    private Devices() {}

    private static List<String> find() {
        String named = System.getProperty("sassafras.test.devices");
        if (named != null) {
            return List.of(named.split(","));
        }
        boolean hasGpu = Device.list().stream().anyMatch(info -> isGpu(info.name()));
        return hasGpu ? List.of("jvm", "cpu", "gpu") : List.of("jvm", "cpu");
    }

    static List<String> names() {
        return NAMES;
    }

    static List<String> compiledNames() {
        return NAMES.stream().filter(name -> !name.equals("jvm")).toList();
    }

    /** As {@link OnEveryDevice}, for a test factory whose runs share what it has built. */
    public static Stream<DynamicTest> onEach(ThrowingConsumer<String> test) {
        return runs(names(), test);
    }

    /** As {@link OnCompiledDevices}, for a test factory. */
    public static Stream<DynamicTest> onEachCompiled(ThrowingConsumer<String> test) {
        return runs(compiledNames(), test);
    }

    private static Stream<DynamicTest> runs(List<String> names, ThrowingConsumer<String> test) {
        return withGpu(names)
                .map(name -> dynamicTest(name, () -> {
                    assumeTrue(names.contains(name), NO_GPU);
                    test.accept(name);
                }));
    }

    static Stream<String> withGpu(List<String> names) {
        return names.stream().anyMatch(Devices::isGpu)
                ? names.stream()
                : Stream.concat(names.stream(), Stream.of("gpu"));
    }

    static boolean isGpu(String name) {
        return name.startsWith("gpu");
    }

    static Device open(String name) {
        return OPEN.computeIfAbsent(name, Device::open);
    }
}
