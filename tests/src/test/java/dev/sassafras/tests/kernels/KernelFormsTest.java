package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.IndexKernel;
import dev.sassafras.Kernel;
import dev.sassafras.tests.OnEveryDevice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The ways of writing a kernel, and of launching one. None has an annotation. */
class KernelFormsTest {
    private static final class Counter {
        int count;

        Counter(int count) {
            this.count = count;
        }

        void twice() {
            count *= 2;
        }
    }

    private record Squares(int[] values) implements IndexKernel {
        @Override
        public void run(int i) {
            values[i] = i * i;
        }

        void addProduct(int x, int y) {
            values[y * 10 + x] += x * y;
        }
    }

    private abstract static class Job implements Kernel {
        long result;

        abstract long compute();

        @Override
        public void gpuMethod() {
            result = compute();
        }
    }

    private static final class Sum extends Job {
        final int[] terms;

        Sum(int... terms) {
            this.terms = terms;
        }

        @Override
        long compute() {
            long sum = 0;
            for (int term : terms) {
                sum += term;
            }
            return sum;
        }
    }

    private static final class Power extends Job {
        final int exponent;

        Power(int exponent) {
            this.exponent = exponent;
        }

        @Override
        long compute() {
            return 1L << exponent;
        }
    }

    private static long cube(int i) {
        return (long) i * i * i;
    }

    private static IndexKernel adding(int[] values, int amount) {
        return i -> values[i] += amount;
    }

    @OnEveryDevice
    void classesAndLambdasThatArriveThroughVariables(Device device) {
        assertSameAsJava(device, on -> {
            int[] values = new int[70];
            IndexKernel anonymous = new IndexKernel() {
                @Override
                public void run(int i) {
                    values[i] ^= 0x55;
                }
            };
            for (IndexKernel kernel :
                    List.of(new Squares(values), anonymous, adding(values, 3), adding(values, -100))) {
                on.forEach(values.length, kernel);
            }
            return values;
        });
    }

    @OnEveryDevice
    void boundUnboundStaticAndConstructorReferences(Device device) {
        assertSameAsJava(device, on -> {
            Squares squares = new Squares(new int[70]);
            on.forEach(10, 7, squares::addProduct);
            List<Counter> counters = on.map(40, Counter::new);
            on.forEach(counters, Counter::twice);
            return List.of(squares, counters, on.map(2000, KernelFormsTest::cube));
        });
    }

    @OnEveryDevice
    void runTakesJobsOfOneClassAndOfSeveral(Device device) {
        assertSameAsJava(device, on -> {
            List<Job> same = List.of(new Sum(1, 2), new Sum(), new Sum(Integer.MAX_VALUE, 9));
            List<Job> mixed = IntStream.range(0, 100)
                    .<Job>mapToObj(i -> i % 3 == 0 ? new Sum(i, 7) : new Power(i))
                    .toList();
            on.run(same);
            on.run(mixed);
            return List.of(same, mixed);
        });
    }

    @OnEveryDevice
    void mapKeepsTheOrderOfAnyListAndItsNulls(Device device) {
        assertSameAsJava(device, on -> {
            List<Counter> items = new LinkedList<>();
            IntStream.range(0, 100).forEach(i -> items.add(i % 9 == 0 ? null : new Counter(i)));
            return List.of(
                    items, on.map(items, item -> item == null ? new Counter(-1) : item.count % 2 == 0 ? item : null));
        });
    }

    @OnEveryDevice
    void threadIdIsTheIndex(Device device) {
        int[] ids = new int[37 * 19];
        device.forEach(37, 19, (x, y) -> ids[y * 37 + x] = Gpu.threadId());
        assertArrayEquals(IntStream.range(0, ids.length).toArray(), ids);

        List<Integer> places = device.map(Collections.nCopies(70, "item"), item -> Gpu.threadId());
        assertEquals(IntStream.range(0, 70).boxed().toList(), places);
        assertEquals(ArrayList.class, places.getClass());
    }

    @OnEveryDevice
    void isOnDeviceIsTrueInCompiledCode(Device device) {
        boolean[] answer = {device.name().equals("jvm")};
        device.forEach(1, i -> answer[i] = Gpu.isOnDevice());
        assertEquals(!device.name().equals("jvm"), answer[0]);
    }

    @OnEveryDevice
    void anEmptyRangeDoesNothingAndANegativeOneIsRefused(Device device) {
        Squares none = new Squares(null);
        assertEquals(0, device.forEach(0, none).bytesUploaded());
        assertEquals(List.of(), device.map(0, KernelFormsTest::cube));
        assertThrows(IllegalArgumentException.class, () -> device.forEach(-1, none));
    }

    @OnEveryDevice
    void manyHostThreadsShareOneDevice(Device device) {
        assertSameAsJava(device, on -> {
            List<CompletableFuture<int[]>> threads = IntStream.range(0, 8)
                    .mapToObj(t -> CompletableFuture.supplyAsync(
                            () -> {
                                int[] values = new int[1000 + t];
                                for (int round = 0; round < 20; round++) {
                                    on.forEach(values.length, adding(values, t + round));
                                }
                                return values;
                            },
                            task -> new Thread(task).start()))
                    .toList();
            return threads.stream().map(CompletableFuture::join).toList();
        });
    }
}
