package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;

import dev.sassafras.Device;
import dev.sassafras.tests.OnCompiledDevices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** {@code System.arraycopy} fails as HotSpot's does, to the letter. */
class ArrayCopiesTest {
    private static final int[] EDGES = {Integer.MIN_VALUE, -1, 0, 2, 4, Integer.MAX_VALUE};

    private static final class Ωmega {}

    private static Object[] operands() {
        return new Object[] {
            new boolean[3],
            new byte[3],
            new short[3],
            new char[3],
            new int[3],
            new long[3],
            new float[3],
            new double[3],
            new Object[] {null, 1, "a"},
            new String[] {"a", "b", "c"},
            new Integer[] {1, 2, 3},
            new Number[] {1, 2L, 3},
            new int[3][1],
            new String[3][1],
            new Ωmega[3],
            new Ωmega(),
            "text",
            null
        };
    }

    private static String attempt(Object source, int from, Object target, int to, int count) {
        try {
            System.arraycopy(source, from, target, to, count);
            return "copied";
        } catch (NullPointerException e) {
            return "null";
        } catch (RuntimeException e) {
            return e.toString();
        }
    }

    @OnCompiledDevices
    void longCopiesOfBytesAtEveryAlignment(Device device) {
        byte[] host = new byte[240];
        new Random(1).nextBytes(host);
        assertSameAsJava(
                device,
                on -> on.map(17 * 17 * 160, i -> {
                    int from = i % 17;
                    int to = i / 17 % 17;
                    int count = 60 + i / (17 * 17);
                    byte[] own = host.clone();
                    byte[] exact = new byte[to + count];
                    System.arraycopy(host, host.length - count - from, exact, to, count);
                    System.arraycopy(own, from, own, to, count);
                    return 31 * Arrays.hashCode(own) + Arrays.hashCode(exact);
                }));
    }

    @OnCompiledDevices
    void longStringsAreJoinedInEitherCoder(Device device) {
        String[] texts = {"0123456789a".repeat(30), "αβγδεζη".repeat(50)};
        assertSameAsJava(
                device,
                on -> on.map(4 * 9 * 140, i -> {
                    String first = texts[i % 2].substring(0, 70 + i / 4 % 9);
                    String second = texts[i / 2 % 2].substring(0, 30 + i / (4 * 9));
                    return (first + second + i).hashCode();
                }));
    }

    @OnCompiledDevices
    void everyPairOfTypes(Device device) {
        int kinds = operands().length;
        assertSameAsJava(
                device,
                on -> String.join("\n", on.map(2 * kinds * kinds, i -> {
                    Object[] made = operands();
                    return attempt(made[i % kinds], 0, made[i / kinds % kinds], i / kinds / kinds, 3);
                })));
    }

    @OnCompiledDevices
    void everyBoundOfTheHostsArrays(Device device) {
        int n = EDGES.length;
        Object[] sources = {new byte[3], new double[3], new String[3]};
        Object[] targets = {new byte[5], new double[5], new Object[5]};
        assertSameAsJava(
                device,
                on -> String.join("\n", on.map(3 * n * n * n, i -> {
                    int edges = i / 3;
                    return attempt(
                            sources[i % 3],
                            EDGES[edges % n],
                            targets[i % 3],
                            EDGES[edges / n % n],
                            EDGES[edges / n / n]);
                })));
    }

    @OnCompiledDevices
    void aFailureThatNoKernelCatches(Device device) {
        int[] values = new int[4];
        for (int from : EDGES) {
            assertSameAsJava(
                    device, on -> on.failure(() -> on.forEach(1, i -> System.arraycopy(values, from, values, 1, 4))));
        }
        for (Object target : new Object[] {new long[1], new Ωmega[1], new Ωmega()}) {
            assertSameAsJava(
                    device, on -> on.failure(() -> on.forEach(1, i -> System.arraycopy(values, 0, target, 0, 1))));
        }
        assertSameAsJava(
                device,
                on -> on.failure(() -> on.forEach(1, i -> {
                    List<Object> mixed = new ArrayList<>();
                    mixed.add(values);
                    mixed.toArray(new String[1]);
                })));
    }
}
