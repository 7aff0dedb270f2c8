package dev.sassafras.tests.generator;

import dev.sassafras.Device;
import dev.sassafras.tests.Heaps;
import dev.sassafras.tests.Scenario;
import java.time.Duration;

/**
 * Runs compiled programs on the default device, again in its stress mode, and in plain Java, and prints a line for
 * each. Its arguments are the first and the last program's number. It needs no compiler.
 */
public final class Runner {
    static final String PASSED = "passed";
    static final String ALWAYS_SPECIALISE = "SASSAFRAS_ALWAYS_SPECIALISE";

    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private Runner() {}

    static String className(long number) {
        return "Program" + number;
    }

    public static void main(String[] args) {
        boolean allPassed = true;
        try (Device device = Device.open().withTimeout(TIMEOUT);
                Device stressed = Heaps.stressed(device.name()).withTimeout(TIMEOUT)) {
            for (long number = Long.parseLong(args[0]); number <= Long.parseLong(args[1]); number++) {
                String verdict = check(device, className(number));
                if (System.getenv(ALWAYS_SPECIALISE) != null) {
                    // A kernel that allocates is never specialised, so the stress mode would add nothing.
                    verdict = verdict.equals(PASSED) ? PASSED : "when specialised, " + verdict;
                } else if (verdict.equals(PASSED) && !device.name().equals("jvm")) {
                    String again = check(stressed, className(number));
                    verdict = again.equals(PASSED) ? PASSED : "in the stress mode, " + again;
                }
                allPassed &= verdict.equals(PASSED);
                System.out.println(className(number) + ": " + verdict.replace('\n', ' '));
            }
        }
        System.exit(allPassed ? 0 : 1);
    }

    private static String check(Device device, String className) {
        try {
            Scenario.assertSameAsJava(device, on -> instantiate(className).run(on));
            return PASSED;
        } catch (AssertionError | RuntimeException e) {
            return e.toString();
        }
    }

    private static Scenario instantiate(String className) {
        try {
            return (Scenario) Class.forName(className).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
