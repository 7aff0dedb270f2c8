package dev.sassafras.tests;

import dev.sassafras.Device;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The devices under test: those in the system property {@code sassafras.test.devices}, separated by commas, or else
 * {@code jvm}, {@code cpu} and, if there is one, {@code gpu}. Each is opened once, so every test also shows that the
 * ones before it left the device usable.
 */
public final class Devices {
    private static final Map<String, Device> OPEN = new ConcurrentHashMap<>();

    private Devices() {}

    public static List<String> names() {
        String named = System.getProperty("sassafras.test.devices");
        if (named != null) {
            return List.of(named.split(","));
        }
        boolean hasGpu = Device.list().stream().anyMatch(info -> info.name().startsWith("gpu"));
        return hasGpu ? List.of("jvm", "cpu", "gpu") : List.of("jvm", "cpu");
    }

    public static List<String> compiledNames() {
        return names().stream().filter(name -> !name.equals("jvm")).toList();
    }

    static Stream<Device> all() {
        return open(names());
    }

    static Stream<Device> compiled() {
        return open(compiledNames());
    }

    private static Stream<Device> open(List<String> names) {
        return names.stream().map(name -> OPEN.computeIfAbsent(name, Device::open));
    }
}
