package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.IndexKernel;
import dev.sassafras.Resident;
import dev.sassafras.benchmarks.Rate;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Whether memory stays flat while launches replace parts of a resident graph, and while devices open and close. */
final class Endurance implements Rate {
    private static final int SLOTS = 1024;
    private static final int REPLACED = 32;
    /** The first figures are taken after this part of the run, when the pools have blocks of every size. */
    private static final int WARM_UP_PART = 2;
    /** The JVM gives its heap's free pages back some time after it has collected. */
    private static final int UNCOMMIT_MILLIS = 500;

    private record Entry(long stamp, byte[] payload) {}

    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        return replaceParts(device, small ? 200 : 10_000) + ". " + reopen(device, small ? 5 : 1000);
    }

    private static String replaceParts(Device device, int launches) throws IOException, InterruptedException {
        Entry[] entries = new Entry[SLOTS];
        Entry[] expected = new Entry[SLOTS];
        StringJoiner figures = new StringJoiner(" to ");
        try (Resident data = device.keep((Object) entries)) {
            for (int launch = 1; launch <= launches; launch++) {
                boolean isMeasured = launch == launches / WARM_UP_PART || launch == launches;
                if (isMeasured) {
                    // The launch then lets go of its weak references to the entries that have died.
                    System.gc();
                }
                device.forEach(REPLACED, replace(entries, launch));
                IntStream.range(0, REPLACED).forEach(replace(expected, launch)::run);
                if (isMeasured) {
                    figures.add(memory(device));
                }
            }
            data.download();
        }
        requireEqual(entries, expected);
        return String.format(Locale.ROOT, "%,d launches: from %s", launches, figures);
    }

    private static String reopen(Device first, int cycles) throws IOException, InterruptedException {
        String early = "";
        for (int cycle = 0; cycle < cycles; cycle++) {
            early = cycle == cycles / WARM_UP_PART ? memory(first) : early;
            Entry[] entries = new Entry[SLOTS];
            Entry[] expected = new Entry[SLOTS];
            try (Device device = Device.open(first.name())) {
                device.keep((Object) entries);
                device.forEach(REPLACED, replace(entries, cycle));
            }
            IntStream.range(0, REPLACED).forEach(replace(expected, cycle)::run);
            requireEqual(entries, expected);
        }
        return String.format(Locale.ROOT, "%,d devices: from %s to %s", cycles, early, memory(first));
    }

    /** One entry of each launch lasts for hundreds more, which would pin the others' memory if nothing moved. */
    private static IndexKernel replace(Entry[] entries, int launch) {
        return i -> {
            int slot = i == 0 ? REPLACED + launch % (SLOTS - REPLACED) : i;
            entries[slot] = new Entry((long) launch * REPLACED + i, new byte[(launch + i * 97) % 4096]);
        };
    }

    private static void requireEqual(Entry[] entries, Entry[] expected) {
        if (!Arrays.equals(describe(entries), describe(expected))) {
            throw new IllegalStateException("The entries are not the JVM's");
        }
    }

    private static long[] describe(Entry[] entries) {
        return Arrays.stream(entries)
                .mapToLong(entry -> entry == null ? -1 : entry.stamp() * 4096 + entry.payload().length)
                .toArray();
    }

    /** The JVM's heap is counted by what is alive in it, and the rest of the process by its resident pages. */
    private static String memory(Device device) throws IOException, InterruptedException {
        System.gc();
        Thread.sleep(UNCOMMIT_MILLIS);
        Runtime jvm = Runtime.getRuntime();
        long alive = jvm.totalMemory() - jvm.freeMemory();
        String resident = Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1");
        String host = String.format(
                Locale.ROOT,
                "%.1f MiB of Java objects, %d MiB resident",
                alive / 0x1p20,
                Long.parseLong(resident) >> 10);
        if (!device.name().startsWith("gpu")) {
            return host;
        }
        Process query = new ProcessBuilder("nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader").start();
        String used = new String(query.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        query.waitFor();
        return host + ", " + used.strip().replace("\n", " + ") + " on the GPU";
    }
}
