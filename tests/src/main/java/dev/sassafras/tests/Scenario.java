package dev.sassafras.tests;

import dev.sassafras.Device;

/** Makes its data, launches kernels on it, and returns what should be the same wherever they ran. */
@FunctionalInterface
public interface Scenario {
    Object run(Launcher on);

    /** The one way in which kernels are tested: the device must give what plain Java loops give. */
    static void assertSameAsJava(Device device, Scenario scenario) {
        assertGives(inPlainJava(scenario), device, scenario);
    }

    static Snapshot inPlainJava(Scenario scenario) {
        return Snapshot.of(scenario.run(new PlainJava()));
    }

    static void assertGives(Snapshot expected, Device device, Scenario scenario) {
        try {
            Snapshot.of(scenario.run(new OnDevice(device))).assertSameAs(expected, "on " + device, "in plain Java");
        } catch (OutOfMemoryError e) {
            // JUnit would take it for the JVM's own, and run no more tests.
            throw new AssertionError(e);
        }
    }
}
