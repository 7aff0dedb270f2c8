package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnCompiledDevices;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/**
 * Random mixes of launches, host writes and transfers, beside a model. Kept data gives the JVM's result or a report with
 * the path, loses no host write, and reports nothing that the host has not done.
 */
class ResidentModelTest {
    private static final int SEEDS = Integer.getInteger("sassafras.test.residentSeeds", 120);
    private static final int STEPS = 60;
    /** How many ints share a digest. */
    private static final int STRETCH = 256;

    private record Token(int value) {}

    private static final class Cell {
        int value;
        int untouched;
    }

    private static final class Data {
        int[] first;
        int[] second;
        Cell[] cells;
        Token[] tokens;
    }

    private interface Setter {
        void set(int place, int value);
    }

    private interface Advance {
        void launch(int from, int count, int added);
    }

    /** A row of places of one kind, and the model of it. */
    private static final class Row {
        final String name;
        final Object kept;
        final IntUnaryOperator getter;
        final Setter setter;
        final Advance advance;

        final int[] onHost;
        final int[] onDevice;
        /** What the host has written and not uploaded. */
        final BitSet unsent = new BitSet();
        /** Where a report is allowed: what launches may have used, and a stretch on each side. */
        final BitSet used = new BitSet();
        /** Whether a launch has used a place that was unsent, so that a report is due. */
        boolean isStale;

        Row(String name, Object kept, int length, IntUnaryOperator getter, Setter setter, Advance advance) {
            this.name = name;
            this.kept = kept;
            this.getter = getter;
            this.setter = setter;
            this.advance = advance;
            this.onHost = new int[length];
            this.onDevice = new int[length];
        }

        int length() {
            return onHost.length;
        }

        void noteUse(int from, int end) {
            int first = kept instanceof int[] ? Math.max(0, from - STRETCH) : 0;
            used.set(first, kept instanceof int[] ? end + STRETCH : length());
            used.set(used.nextSetBit(0), used.length());
        }

        void noteUpload() {
            System.arraycopy(onHost, 0, onDevice, 0, length());
            unsent.clear();
            used.clear();
            isStale = false;
        }
    }

    private static final class Run {
        private final Device device;
        private final Random random;
        private final Data data = new Data();
        /** Whether all the data is checked at each launch. */
        private final boolean isSmall;

        private final List<Row> rows;
        private Resident resident;
        private int lastWritten;
        int reports;
        int cleanDownloads;

        Run(Device device, long seed) {
            this.device = device;
            this.random = new Random(seed);
            this.isSmall = seed % 3 == 0;
            int[] first = data.first = new int[isSmall ? 37 : seed % 3 == 1 ? 1501 : 70_001];
            int[] second = data.second = new int[isSmall ? 500 : 3000];
            Cell[] cells = data.cells = new Cell[isSmall ? 20 : 700];
            Token[] tokens = data.tokens = new Token[isSmall ? 70 : 1100];
            Arrays.setAll(cells, i -> new Cell());
            Arrays.fill(tokens, new Token(0));
            this.rows = List.of(
                    rowOf("first", first),
                    rowOf("second", second),
                    new Row(
                            "cells",
                            cells,
                            cells.length,
                            i -> cells[i].value,
                            (i, value) -> cells[i].value = value,
                            (from, count, added) -> device.forEach(count, i -> cells[from + i].value += added)),
                    new Row(
                            "tokens",
                            tokens,
                            tokens.length,
                            i -> tokens[i].value(),
                            (i, value) -> tokens[i] = new Token(value),
                            (from, count, added) -> device.forEach(
                                    count, i -> tokens[from + i] = new Token(tokens[from + i].value() + added))));
        }

        private Row rowOf(String name, int[] values) {
            Device on = device;
            return new Row(
                    name,
                    values,
                    values.length,
                    i -> values[i],
                    (i, value) -> values[i] = value,
                    (from, count, added) -> on.forEach(count, i -> values[from + i] += added));
        }

        void run() {
            resident = device.keep(data);
            try {
                for (int step = 0; step < STEPS; step++) {
                    step(rows.get(random.nextInt(rows.size())));
                }
                comeDown(rows, resident::close);
            } finally {
                resident.close();
            }
        }

        private void step(Row row) {
            int from = random.nextBoolean() ? 0 : random.nextInt(row.length());
            int count = random.nextBoolean() ? row.length() - from : 1 + random.nextInt(row.length() - from);
            switch (random.nextInt(16)) {
                case 0, 1 -> write(row, random.nextInt(row.length()));
                case 2 -> data.cells[random.nextInt(data.cells.length)].untouched++;
                case 3, 4 -> {
                    resident.upload(row.kept);
                    row.noteUpload();
                }
                case 5 -> comeDown(List.of(row), () -> resident.download(row.kept));
                case 6 -> comeDown(rows, resident::download);
                case 7 -> {
                    comeDown(rows, resident::close);
                    resident = device.keep(data);
                    rows.forEach(Row::noteUpload);
                }
                case 8 -> failAfterStoringAReference();
                case 9 -> failBeforeStoring(rows.get(random.nextInt(2)));
                case 10 -> fill(rows.get(0), random.nextInt(2));
                default -> {
                    int added = 1 + random.nextInt(9);
                    if (launch(row, from, from + count, () -> row.advance.launch(from, count, added))) {
                        for (int i = from; i < from + count; i++) {
                            row.onDevice[i] += added;
                        }
                    }
                }
            }
        }

        /** Each value is new, since a write that changes nothing cannot be seen. */
        private void write(Row row, int place) {
            lastWritten -= 1000;
            row.setter.set(place, lastWritten);
            row.onHost[place] = lastWritten;
            row.unsent.set(place);
        }

        /** It often stores the value that the device has already. */
        private void fill(Row row, int value) {
            int[] values = (int[]) row.kept;
            int count = 1 + random.nextInt(values.length);
            if (launch(row, 0, count, () -> device.forEach(count, i -> values[i] = value))) {
                Arrays.fill(row.onDevice, 0, count, value);
            }
        }

        private void failBeforeStoring(Row row) {
            row.noteUse(0, row.length());
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> row.advance.launch(row.length(), 1, 1));
        }

        private void failAfterStoringAReference() {
            Data root = data;
            rows.forEach(row -> row.noteUse(0, row.length()));
            RuntimeException failure = assertThrows(
                    RuntimeException.class,
                    () -> device.forEach(1, i -> {
                        root.first[0]++;
                        root.cells[1].value++;
                        root.tokens[2] = root.tokens[3];
                        root.second = root.first;
                        root.first[1] /= i;
                    }));
            if (failure instanceof DeviceException report) {
                assertIsJust(report);
            } else {
                assertEquals(ArithmeticException.class, failure.getClass());
            }
        }

        /** Returns whether it ran. */
        private boolean launch(Row row, int from, int end, Runnable launch) {
            row.noteUse(from, end);
            try {
                launch.run();
            } catch (DeviceException report) {
                assertIsJust(report);
                return false;
            }
            row.isStale |= !row.unsent.get(from, end).isEmpty();
            assertFalse(isSmall && row.isStale, "small data is checked at each launch");
            return true;
        }

        private void comeDown(List<Row> fetched, Runnable transfer) {
            boolean isReported = false;
            try {
                transfer.run();
                assertFalse(rows.stream().anyMatch(row -> row.isStale), "a launch used stale data unreported");
                cleanDownloads++;
            } catch (DeviceException report) {
                assertFalse(isSmall, "a write to small data after the last launch is no fault");
                assertIsJust(report);
                isReported = true;
            }
            for (Row row : rows) {
                for (int i = 0; i < row.length(); i++) {
                    int expected = fetched.contains(row) && !row.unsent.get(i) ? row.onDevice[i] : row.onHost[i];
                    int actual = row.getter.applyAsInt(i);
                    if (actual != expected && !(isReported && actual == row.onHost[i] && isBesideUnsent(row, i))) {
                        fail(row.name + "[" + i + "] is " + actual + ", not " + expected);
                    }
                    row.onHost[i] = actual;
                }
            }
        }

        private static boolean isBesideUnsent(Row row, int place) {
            int start = place - place % STRETCH;
            return row.kept instanceof int[]
                    && !row.unsent.get(start, start + STRETCH).isEmpty();
        }

        private void assertIsJust(DeviceException report) {
            reports++;
            String message = report.getMessage();
            assertMentions(message, "has not uploaded");
            assertTrue(
                    rows.stream()
                            .anyMatch(row -> row.unsent.intersects(row.used)
                                    && (message.contains("." + row.name + "[") || message.contains("kernel.arg$"))),
                    message);
        }
    }

    @OnCompiledDevices
    void keptDataFollowsTheModel(Device device) {
        int reports = 0;
        int cleanDownloads = 0;
        for (long seed = 0; seed < SEEDS; seed++) {
            Run run = new Run(device, seed);
            try {
                run.run();
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("with the seed " + seed, e);
            }
            reports += run.reports;
            cleanDownloads += run.cleanDownloads;
        }
        assertTrue(reports > SEEDS && cleanDownloads > SEEDS, reports + " reports, " + cleanDownloads + " without");
    }
}
