package dev.sassafras.examples;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sassafras.Device;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Makes a test for each kind of device. That on {@code gpu} is skipped where there is none. */
public final class EveryDevice {
    private EveryDevice() {}

    public static Stream<DynamicTest> onEveryDevice(Consumer<Device> check) {
        return onEveryDevice(Device::open, check);
    }

    public static Stream<DynamicTest> onEveryDevice(Function<String, Device> open, Consumer<Device> check) {
        return Stream.of("jvm", "cpu", "gpu")
                .map(name -> dynamicTest(name, () -> {
                    assumeTrue(!name.equals("gpu") || hasGpu(), "there is no GPU");
                    try (Device device = open.apply(name)) {
                        check.accept(device);
                    }
                }));
    }

    private static boolean hasGpu() {
        return Device.list().stream().anyMatch(info -> info.name().startsWith("gpu"));
    }
}
