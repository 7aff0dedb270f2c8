package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Device;
import dev.sassafras.tests.Failure;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Exceptions that end a launch. {@code Launcher.failure} takes their source line and sees that the host is unchanged. */
class FailuresTest {
    private static final class Account {
        long balance = 100;
        Account partner;
        int[] history = new int[3];
    }

    @SuppressWarnings("serial")
    private static final class Overdrawn extends RuntimeException {
        final Account account;
        final long amount;

        Overdrawn(Account account, long amount, Throwable cause) {
            super("overdrawn", cause);
            this.account = account;
            this.amount = amount;
        }
    }

    private static final class Broken {
        static final int[] TABLE = new int[Integer.parseInt("-1")];
    }

    private static long fail(int check, int zero, Account account, Object[] accounts) {
        switch (check) {
            case 0:
                return account.partner.balance;
            case 1:
                return account.history[zero + 3];
            case 2:
                return account.history[zero - 1] = 1;
            case 3:
                return 7 / zero;
            case 4:
                return account.balance % zero;
            case 5:
                accounts[zero] = account.history;
                return 0;
            case 6:
                return Math.addExact(Integer.MAX_VALUE, zero + 1);
            case 7:
                return Math.multiplyExact(account.balance, Long.MAX_VALUE);
            case 8:
                return Math.toIntExact(account.balance << 40);
            case 9:
                return Math.floorMod(5, zero);
            case 10:
                return new long[zero - 2].length;
            default:
                return ((int[]) accounts[zero]).length;
        }
    }

    @OnEveryDevice
    void eachCheckThrowsTheJvmsExceptionFromItsLine(Device device) {
        assertSameAsJava(
                device,
                on -> IntStream.range(0, 12)
                        .mapToObj(check -> {
                            Account[] accounts = IntStream.range(0, 100)
                                    .mapToObj(i -> new Account())
                                    .toArray(Account[]::new);
                            long[] out = new long[100];
                            return on.failure(
                                    () -> on.forEach(100, i -> {
                                        accounts[i].balance += i;
                                        accounts[i].history[1] = i;
                                        out[i] = i < 60 ? i : fail(check, i - 60 >> 8, accounts[i], accounts);
                                    }),
                                    accounts,
                                    out);
                        })
                        .toList());
    }

    @OnEveryDevice
    void aCountedLoopFailsAtTheSameTripAsOnTheJvm(Device device) {
        int[][] loops = {
            {0, 10, 1},
            {0, 11, 1},
            {-1, 5, 1},
            {0, 10, 2},
            {5, 5, 1 << 30},
            {4, 5, 1 << 30},
            {0, 3, -1},
            {3, Integer.MAX_VALUE, 1}
        };
        assertSameAsJava(
                device,
                on -> Arrays.stream(loops)
                        .map(loop -> {
                            int from = loop[0];
                            int to = loop[1];
                            int step = loop[2];
                            int[] terms = IntStream.range(0, 49).toArray();
                            long[] sums = new long[40];
                            return on.outcome(
                                    () -> on.forEach(40, i -> {
                                        for (int k = from; k < to; k++) {
                                            sums[i] += terms[i + k * step];
                                        }
                                    }),
                                    terms,
                                    sums);
                        })
                        .toList());
    }

    @OnEveryDevice
    void theLowestOfManyFailingIndicesWins(Device device) {
        assertSameAsJava(device, on -> {
            int[] one = new int[1];
            return on.failure(
                    () -> on.forEach(3_000_000, i -> {
                        if (i > 1_234_567) {
                            one[i] = 1;
                        }
                    }),
                    (Object) one);
        });
    }

    private static void withdraw(Account account, int amount) {
        try {
            record(account, amount);
        } catch (IndexOutOfBoundsException e) {
            Overdrawn overdrawn = new Overdrawn(account, amount, e);
            overdrawn.addSuppressed(new IllegalStateException("also"));
            throw overdrawn;
        }
    }

    private static void record(Account account, int amount) {
        account.history[amount]++;
    }

    private static List<String> kernelFrames(Throwable thrown) {
        List<String> frames =
                Arrays.stream(thrown.getStackTrace()).map(Failure::describe).toList();
        int kernel = IntStream.range(0, frames.size())
                .filter(k -> frames.get(k).contains("lambda$"))
                .findFirst()
                .orElseThrow();
        return frames.subList(0, kernel + 1);
    }

    @OnCompiledDevices
    void theKernelsFramesStandOnTheMethodThatWasCalled(Device device) {
        assertCalledBy("forEach", () -> device.forEach(1, i -> Math.floorDiv(1, i)));
        assertCalledBy("reduceInt", () -> device.reduceInt(1, 0, i -> 1 / i, Integer::sum));
        assertCalledBy("drain", () -> device.drain(List.of(0), (task, queue) -> queue.add(1 / task)));
    }

    private static void assertCalledBy(String method, Runnable launch) {
        Throwable thrown = assertThrows(ArithmeticException.class, launch::run);
        StackTraceElement[] frames = thrown.getStackTrace();
        int call = kernelFrames(thrown).size();
        assertEquals(
                List.of(Device.class.getName(), method, FailuresTest.class.getName()),
                List.of(frames[call].getClassName(), frames[call].getMethodName(), frames[call + 1].getClassName()));
    }

    @OnEveryDevice
    void anExceptionKeepsItsFieldsCauseAndFrames(Device device) {
        assertSameAsJava(device, on -> {
            Account[] accounts = {new Account(), new Account(), new Account(), new Account()};
            Overdrawn thrown =
                    (Overdrawn) on.failure(() -> on.forEach(4, i -> withdraw(accounts[i], i)), (Object) accounts)
                            .thrown();
            return List.of(
                    thrown, thrown.account == accounts[3], kernelFrames(thrown), kernelFrames(thrown.getCause()));
        });
    }

    @OnCompiledDevices
    void aHostExceptionIsThrownAsItselfAndUnchanged(Device device) {
        Overdrawn prepared = new Overdrawn(new Account(), 1, null);
        assertSame(
                prepared,
                assertThrows(
                        Overdrawn.class,
                        () -> device.forEach(50, i -> {
                            if (i == 20) {
                                prepared.account.balance = 0;
                                throw prepared;
                            }
                        })));
        assertEquals(100, prepared.account.balance);
    }

    /** A class fails to initialise once for each JVM, and is unusable after that. */
    @OnEveryDevice
    void aFailedInitialiserIsThrownFromTheCall(Device device) {
        int[] out = new int[1];
        LinkageError error =
                assertThrows(LinkageError.class, () -> device.forEach(1, i -> out[i] = Broken.TABLE.length));
        assertEquals(
                error.getCause() instanceof NegativeArraySizeException
                        ? ExceptionInInitializerError.class
                        : NoClassDefFoundError.class,
                error.getClass());
    }

    private static int depthOf(int[] links, int at) {
        return links[at] < 0 ? 1 : 1 + 3 * depthOf(links, links[at]) % 1009;
    }

    @OnEveryDevice
    void twoHundredAndFiftyFramesFitAndEndlessRecursionOverflows(Device device) {
        assertSameAsJava(device, on -> {
            int[] links = IntStream.range(-1, 249).toArray();
            int[] out = new int[250];
            Runnable launch = () -> on.forEach(250, i -> out[i] = depthOf(links, i));
            launch.run();
            int[] depths = out.clone();
            links[0] = 0;
            return List.of(depths, on.failure(launch, links, out).thrown().getClass());
        });
    }
}
