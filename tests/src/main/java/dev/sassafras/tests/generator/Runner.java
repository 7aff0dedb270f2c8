package dev.sassafras.tests.generator;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.Heaps;
import dev.sassafras.tests.Scenario;
import dev.sassafras.tests.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs compiled programs in plain Java and on devices, and prints a line for each. Its arguments are the devices' names,
 * separated by spaces, and the first and the last program's number.
 */
public final class Runner {
    static final String PASSED = "passed";
    static final String ALWAYS_SPECIALISE = "SASSAFRAS_ALWAYS_SPECIALISE";
    /** The status after the line of a program that may have left a device unusable. */
    static final int DEVICE_FAILED = 75;

    private static final String STRICT = "sassafras.strict";
    /** A statement with which a program lets its indices be handed back. */
    static final String ALLOW_JVM = "System.setProperty(\"" + STRICT + "\", \"false\");";
    /** An expression that is 0, and that only the JVM can work out. */
    static final String FROM_JVM = "System.getProperty(\"absent\", \"\").length()";

    private static final String ALWAYS_OVERLAP = "sassafras.test.alwaysOverlap";
    private static final long TIMEOUT_SECONDS = 30;

    private final Device device;
    private Device stressed;
    private boolean hasFailed;

    private Runner(String name) {
        device = Device.open(name);
    }

    static String className(long number) {
        return "Program" + number;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        List<Runner> runners = Stream.of(args[0].split(" ")).map(Runner::new).toList();
        for (long number = Long.parseLong(args[1]); number <= Long.parseLong(args[2]); number++) {
            Class<?> program = Class.forName(className(number));
            System.setProperty(STRICT, "true");
            Snapshot expected = Scenario.inPlainJava(instantiate(program));
            List<String> differences = new ArrayList<>();
            for (Runner runner : runners) {
                runner.check(program, expected, differences);
            }
            System.err.println(Firings.takeMechanisms());
            String verdict = differences.isEmpty() ? PASSED : String.join("; ", differences);
            System.out.println(className(number) + ": " + verdict.replace('\n', ' '));
            if (runners.stream().anyMatch(runner -> runner.hasFailed)) {
                System.exit(DEVICE_FAILED);
            }
        }
        System.exit(0);
    }

    /** Runs a program again in the collector's stress mode, unless it was seen to allocate nothing. */
    private void check(Class<?> program, Snapshot expected, List<String> differences)
            throws ReflectiveOperationException {
        boolean isSpecialised = System.getenv(ALWAYS_SPECIALISE) != null;
        String where = isSpecialised ? device.name() + ", specialised" : device.name();
        List<LaunchStats> launches = new ArrayList<>();
        try {
            run(program, expected, device.withListener(launches::add));
            // A launch with a listener always waits.
            if (launches.size() > 1 && !device.name().equals("jvm")) {
                run(program, expected, device);
                checkInPieces(program, expected);
            }
            boolean mayAllocate = launches.isEmpty() || launches.stream().anyMatch(stats -> stats.bytesAllocated() > 0);
            // A kernel that allocates is never specialised.
            if (mayAllocate && !isSpecialised && !device.name().equals("jvm")) {
                where += ", stressed";
                if (stressed == null) {
                    stressed = Heaps.stressed(device.name());
                }
                run(program, expected, stressed);
            }
        } catch (AssertionError | RuntimeException e) {
            hasFailed = e instanceof DeviceException;
            differences.add("[" + where + "] " + e);
        }
    }

    /** Even a short list then travels as a long one does to a GPU. */
    private void checkInPieces(Class<?> program, Snapshot expected) throws ReflectiveOperationException {
        String before = System.setProperty(ALWAYS_OVERLAP, "true");
        try {
            run(program, expected, device);
        } catch (AssertionError e) {
            throw new AssertionError("in pieces, " + e.getMessage(), e);
        } finally {
            System.setProperty(ALWAYS_OVERLAP, String.valueOf(before));
        }
    }

    /** An interrupt stops it, since a launch with a timeout always waits. */
    private static void run(Class<?> program, Snapshot expected, Device on) throws ReflectiveOperationException {
        CompletableFuture<Void> alarm = CompletableFuture.runAsync(
                Thread.currentThread()::interrupt,
                CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS));
        try {
            Scenario.assertGives(expected, on, instantiate(program));
        } finally {
            alarm.cancel(false);
        }
    }

    private static Scenario instantiate(Class<?> program) throws ReflectiveOperationException {
        return (Scenario) program.getConstructor().newInstance();
    }
}
