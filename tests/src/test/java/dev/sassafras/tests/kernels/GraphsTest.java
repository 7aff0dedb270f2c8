package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.IndexKernel;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Object graphs on their way to the device and back. */
class GraphsTest {
    static class Node {
        int value;
        Node left;
        Node right;
    }

    static class Template extends Node {
        long extra = 77;
    }

    private enum Colour {
        RED,
        GREEN
    }

    private record Everything(
            boolean z,
            byte b,
            char c,
            short s,
            int i,
            long l,
            float f,
            double d,
            String text,
            Colour colour,
            Node node,
            int[][] grid) {}

    interface Rule {
        int apply(int value);
    }

    private static final class Policy {
        Rule[] rules;
    }

    @OnEveryDevice
    void aRandomGraphKeepsItsSharingAndCyclesWhenRewired(Device device) {
        assertSameAsJava(device, on -> {
            Random random = new Random(3);
            List<Node> nodes =
                    IntStream.range(0, 5000).mapToObj(i -> new Node()).toList();
            for (Node node : nodes) {
                node.value = random.nextInt(100);
                node.left = nodes.get(random.nextInt(nodes.size()));
            }
            on.forEach(nodes, node -> {
                if (node.value % 3 == 0) {
                    node.right = new Node();
                    node.right.left = node;
                    node.right.right = node.right;
                } else {
                    node.right = node.left.left.left;
                }
            });
            return nodes;
        });
    }

    /** Wide enough for several threads to make them, each of which meets the same new objects in the same order. */
    @OnEveryDevice
    void newObjectsThatManyResultsShareAreMadeOnce(Device device) {
        assertSameAsJava(device, on -> {
            Node host = new Node();
            Node[] results = new Node[100_000];
            Node[] holders =
                    IntStream.range(0, 40_000).mapToObj(i -> new Node()).toArray(Node[]::new);
            on.forEach(1, one -> {
                for (int i = 0; i < results.length; i++) {
                    results[i] = i < 1 << 14 ? new Node() : results[i % (1 << 14)];
                    results[i].value += i;
                    results[i].left = i % 7 == 0 ? host : results[i / 3];
                }
                for (int i = 0; i < holders.length; i++) {
                    holders[i].right = new Node();
                    holders[i].right.left = results[i];
                }
            });
            return List.of(results, holders, host);
        });
    }

    @OnCompiledDevices
    void exceptionsThatComeInBulkEndInTheCallersFrames(Device device) {
        List<Error> errors = device.map(50_000, i -> new Error());
        for (int i = 0; i < errors.size(); i += 1000) {
            assertTrue(Arrays.stream(errors.get(i).getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().equals("exceptionsThatComeInBulkEndInTheCallersFrames")));
        }
    }

    /** Wide enough for several threads to walk it, and for many edges of one batch to lead to the same new object. */
    @OnEveryDevice
    void aWideGraphKeepsItsSharingAndItsArraysUses(Device device) {
        assertSameAsJava(device, on -> {
            Random random = new Random(4);
            Node[] shared = IntStream.range(0, 30_000).mapToObj(i -> new Node()).toArray(Node[]::new);
            int[][] rows = new int[40_000][2];
            int[][] sameRows = rows.clone();
            Node[][] bundles = new Node[rows.length][];
            for (int i = 0; i < bundles.length; i++) {
                bundles[i] = new Node[i % 10_000 == 1 ? 200_000 : i % 4];
                Arrays.setAll(bundles[i], k -> k % 5 == 4 ? null : shared[random.nextInt(shared.length)]);
                rows[i][0] = i;
                shared[i % shared.length].value = i;
                shared[i % shared.length].left = shared[random.nextInt(shared.length)];
            }
            List<Node> found = on.map(bundles.length, i -> {
                Node last = null;
                for (Node node : bundles[i]) {
                    sameRows[i][1] += node == null ? rows[i][0] : node.left.value;
                    last = node == null ? last : node.left;
                }
                return last;
            });
            return List.of(found, rows, shared);
        });
    }

    @OnEveryDevice
    void aChainOfTenMillionNodesGoesUpAndComesBack(Device device) {
        int length = 10_000_000;
        Node head = new Node();
        Node[] marks = new Node[length / 1000];
        Node last = head;
        for (int k = 0; k < length; k++) {
            last.left = new Node();
            last = last.left;
            last.value = k;
            if (k % 1000 == 0) {
                marks[k / 1000] = last;
            }
        }
        device.forEach(marks.length, i -> {
            Node node = i == 0 ? head.left : marks[i];
            for (int k = 0; k < 1000; k++, node = node.left) {
                node.value = 2 * node.value + 1;
            }
        });

        int count = 0;
        for (Node node = head.left; node != null && node.value == 2 * count + 1; node = node.left) {
            count++;
        }
        assertEquals(length, count);
    }

    @OnEveryDevice
    void finalFieldsOfEveryTypeTravelBothWays(Device device) {
        assertSameAsJava(device, on -> {
            Everything given = new Everything(
                    true,
                    (byte) -3,
                    '\ufffe',
                    (short) -300,
                    1 << 30,
                    -1L << 50,
                    -0f,
                    1e-310,
                    "caf\u00e9 \u4e16",
                    Colour.GREEN,
                    new Node(),
                    new int[][] {{1}, null});
            List<Everything> made = on.map(
                    40,
                    k -> new Everything(
                            given.z() ^ k > 9,
                            (byte) (given.b() * k),
                            (char) (given.c() + k),
                            (short) (given.s() * k),
                            given.i() * k,
                            given.l() + k,
                            given.f() * k,
                            given.d() * k,
                            k % 2 == 0 ? given.text() : "literal",
                            k % 3 == 0 ? Colour.RED : given.colour(),
                            given.node(),
                            new int[][] {given.grid()[0], new int[k % 3]}));
            return List.of(given, made, made.get(0).text() == given.text());
        });
    }

    @OnEveryDevice
    void theHostsLambdasRunWithTheirCaptures(Device device) {
        assertSameAsJava(device, on -> {
            int[] table = {5, 6, 7};
            long wide = Long.parseLong("5000000000");
            Rule first = value -> table[value % 3];
            Policy policy = new Policy();
            policy.rules =
                    new Rule[] {first, value -> first.apply(value + 1) + (int) (wide / (value + 3)), Integer::reverse};
            return on.map(30, i -> policy.rules[i % 3].apply(i));
        });
    }

    @OnEveryDevice
    void aLambdaMadeOnTheDeviceWorksOnTheHostOrIsRefusedByName(Device device) {
        List<Rule> rules;
        try {
            rules = device.map(3, i -> value -> value + i);
        } catch (DeviceException refusal) {
            assertMentions(refusal.getMessage(), "lambda", "GraphsTest");
            return;
        }
        assertEquals(
                List.of(10, 11, 12), rules.stream().map(rule -> rule.apply(10)).toList());
    }

    @OnEveryDevice
    void anObjectOfAHiddenClassKeepsItsIdentityAndUnreadFields(Device device)
            throws IOException, ReflectiveOperationException {
        Class<?> hidden;
        try (InputStream bytes = GraphsTest.class.getResourceAsStream("GraphsTest$Template.class")) {
            hidden = MethodHandles.lookup()
                    .defineHiddenClass(bytes.readAllBytes(), true)
                    .lookupClass();
        }
        Node odd = (Node) hidden.getDeclaredConstructor().newInstance();
        Node plain = new Node();
        plain.left = odd;
        device.forEach(1, i -> {
            plain.left.value = 9;
            plain.right = plain.left;
        });
        assertEquals(
                List.of(9, odd, 77L),
                List.of(odd.value, plain.right, hidden.getDeclaredField("extra").get(odd)));
    }

    @OnCompiledDevices
    void aTypeThatTheImageLacksIsRefusedWithItsPathBeforeTheLaunch(Device device) {
        Policy policy = new Policy();
        Rule unforeseen = (Rule) Proxy.newProxyInstance(
                Rule.class.getClassLoader(), new Class<?>[] {Rule.class}, (proxy, method, arguments) -> 1);
        policy.rules = new Rule[] {value -> 4, unforeseen};
        int[] out = new int[1];
        IndexKernel kernel = i -> out[i] = policy.rules[i].apply(i);

        DeviceException refusal = assertThrows(DeviceException.class, () -> device.forEach(1, kernel));
        assertMentions(refusal.getMessage(), "rules[1]", unforeseen.getClass().getName(), "made at run time");
        assertEquals(0, out[0]);

        Rule[] few = policy.rules;
        policy.rules = Arrays.copyOf(few, 50_000);
        Collections.swap(Arrays.asList(policy.rules), 1, 40_000);
        assertMentions(
                assertThrows(DeviceException.class, () -> device.forEach(1, kernel))
                        .getMessage(),
                "rules[40000]");

        policy.rules = few;
        policy.rules[1] = null;
        device.forEach(1, kernel);
        assertEquals(4, out[0]);
    }
}
