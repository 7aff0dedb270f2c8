package dev.sassafras.internal.jni;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class OtherThreadsTest {
    private static final int ROUNDS = 50;

    private final AtomicLong counter = new AtomicLong();
    private volatile boolean done;

    @Test
    void platformThreadsStandStillAndThenGoOn() throws Exception {
        checkBeside(Executors.newCachedThreadPool());
    }

    @Test
    void virtualThreadsStandStillAndThenGoOn() throws Exception {
        assumeTrue(Runtime.version().feature() >= 21, "it needs virtual threads");
        checkBeside((ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
    }

    @Test
    void aStepThatThrowsResumesThem() throws Exception {
        ExecutorService threads = Executors.newSingleThreadExecutor();
        assertEquals(1, threads.submit(() -> 1).get());
        RuntimeException failure = new IllegalStateException();
        BooleanSupplier step = () -> {
            throw failure;
        };
        assertSame(failure, assertThrows(RuntimeException.class, () -> OtherThreads.whileSuspended(step)));
        assertEquals(2, threads.submit(() -> 2).get(1, TimeUnit.MINUTES));
        threads.shutdown();
    }

    /** Asks for a step in a JVM of its own. */
    public static final class Step {
        private Step() {}

        public static void main(String[] arguments) {
            OtherThreads.whileSuspended(() -> true);
        }
    }

    @Test
    void aDebuggersAgentIsNamed() throws Exception {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Step.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertTrue(output.contains("DeviceException") && output.contains("a debugger's agent"), output);
    }

    private void checkBeside(ExecutorService threads) throws Exception {
        try {
            threads.execute(() -> {
                while (!done) {
                    counter.incrementAndGet();
                    Thread.yield();
                }
            });
            countInNewThreads(threads);
            checkRounds();
            threads.submit(this::checkRounds).get();
        } finally {
            done = true;
        }
    }

    private void countInNewThreads(ExecutorService threads) {
        counter.incrementAndGet();
        if (!done) {
            new Thread(() -> threads.execute(() -> countInNewThreads(threads))).start();
        }
    }

    private void checkRounds() {
        BooleanSupplier isStill = () -> {
            long before = counter.get();
            for (long end = System.nanoTime() + 1_000_000; System.nanoTime() < end; ) {
                Thread.onSpinWait();
            }
            return counter.get() == before;
        };
        isStill.getAsBoolean();
        for (int round = 0; round < ROUNDS; round++) {
            assertTrue(OtherThreads.whileSuspended(isStill));
            for (long before = counter.get(); counter.get() == before; ) {
                Thread.yield();
            }
        }
    }
}
