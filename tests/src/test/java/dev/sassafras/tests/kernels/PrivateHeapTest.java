package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.Heaps;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** Objects that only their index can reach, which lie on its thread's stack as far as they fit. */
class PrivateHeapTest {
    private static final int N = 3000;

    private static final class Link {
        final int value;
        final Link next;
        byte visits;
        long extra;

        Link(int value, Link next) {
            this.value = value;
            this.next = next;
        }
    }

    private record Result(long sum, int[] digits) {}

    private static final class Counter {
        private long count;

        synchronized void add(long amount) {
            count += amount;
        }
    }

    private static final class Rejected extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Link chain;

        Rejected(String message, Link chain) {
            super(message);
            this.chain = chain;
        }
    }

    private static Link chain(int length) {
        Link first = null;
        for (int k = 0; k < length; k++) {
            first = new Link(k, first);
        }
        return first;
    }

    /** It leaves the fields that no constructor stores dirty, for the next index to find. */
    private static long sum(Link first) {
        long sum = 0;
        for (Link link = first; link != null; link = link.next) {
            sum = 31 * sum + link.value + link.visits + link.extra;
            link.visits = -1;
            link.extra = sum;
        }
        return sum;
    }

    @OnCompiledDevices
    void takeNoHeap(Device device) {
        assumeFalse(Boolean.getBoolean(Heaps.STRESS_PROPERTY), "a launch that collects has no private heap");
        long[] sums = new long[100_000];
        LaunchStats stats = null;
        for (int launch = 0; launch < 2; launch++) {
            stats = device.forEach(sums.length, i -> sums[i] = sum(chain(10 + i % 7)));
        }

        assertEquals(0, stats.peakHeapBytes());
        assertTrue(stats.bytesAllocated() >= sums.length * 10L * 40, stats.bytesAllocated() + " bytes");
        for (int i = 0; i < sums.length; i++) {
            assertEquals(sum(chain(10 + i % 7)), sums[i]);
        }
    }

    @OnEveryDevice
    void thoseThatDoNotFitReferToTheOthers(Device device) {
        assertSameAsJava(device, on -> {
            long[] sums = new long[N];
            on.forEach(N, i -> {
                Link[] chains = new Link[i % 11 == 0 ? 5000 : 3];
                for (int k = 0; k < 3; k++) {
                    chains[(k + i) % chains.length] = chain(i % 500);
                }
                for (Link first : chains) {
                    sums[i] += sum(first);
                }
            });
            return sums;
        });
    }

    @OnEveryDevice
    void resultsOutliveThem(Device device) {
        assertSameAsJava(device, on -> on.map(N, i -> new Result(sum(chain(i % 20)), new int[] {i % 10, i / 10})));
    }

    @OnEveryDevice
    void anExceptionBringsThemToTheHost(Device device) {
        long[] sums = new long[N];
        Rejected thrown = assertThrows(
                Rejected.class,
                () -> device.forEach(N, i -> {
                    Link first = chain(i % 20);
                    if (i == 1234) {
                        throw new Rejected("row " + i, first);
                    }
                    sums[i] = sum(first);
                }));

        assertEquals("row 1234", thrown.getMessage());
        assertEquals(sum(chain(1234 % 20)), sum(thrown.chain));
    }

    @OnEveryDevice
    void oneMethodUpdatesPrivateAndSharedAtomics(Device device) {
        assertSameAsJava(device, on -> {
            AtomicLong shared = new AtomicLong();
            long[] own = new long[N];
            on.forEach(N, i -> {
                AtomicLong[] counters = {new AtomicLong(i), shared, new AtomicLong()};
                for (int k = 0; k < i % 13; k++) {
                    counters[k * i % 3].addAndGet(k);
                    counters[(k + i) % 3].updateAndGet(count -> count + 1);
                }
                own[i] = counters[0].get() * 1000 + counters[2].get();
            });
            return new Object[] {shared.get(), own};
        });
    }

    @OnEveryDevice
    void oneMethodLocksPrivateAndSharedObjects(Device device) {
        assertSameAsJava(device, on -> {
            Counter shared = new Counter();
            long[] own = new long[N];
            on.forEach(N, i -> {
                Counter[] counters = {new Counter(), shared, new Counter()};
                Link first = chain(i % 5 + 1);
                for (int k = 0; k < i % 7; k++) {
                    synchronized (first) {
                        counters[(k + i) % 3].add(sum(first) % 100);
                    }
                }
                own[i] = counters[0].count * 1000 + counters[2].count;
            });
            return new Object[] {shared, own};
        });
    }

    @OnEveryDevice
    void eachKeepsItsOwnIdentityHash(Device device) {
        Link hosts = chain(1);
        int[] hashes = new int[N];
        device.forEach(N, i -> {
            Link[] links = {chain(2), hosts, chain(3)};
            Link link = links[i % 3];
            int hash = System.identityHashCode(link);
            hashes[i] = sum(chain(i % 4)) >= 0 && link.hashCode() == hash ? hash : 0;
        });

        assertEquals(hosts.hashCode(), hashes[1]);
        assertTrue(Arrays.stream(hashes).allMatch(hash -> hash != 0));
        assertTrue(Arrays.stream(hashes).distinct().count() > N / 2);
    }
}
