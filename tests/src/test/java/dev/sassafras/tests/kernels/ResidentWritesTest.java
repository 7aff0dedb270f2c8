package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Resident;
import dev.sassafras.tests.Kept;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** The host's writes to kept data stay, and are reported if a launch needed them. */
@SuppressWarnings("try") // Most need their Resident only to be closed.
class ResidentWritesTest {
    /** Copied, digested in staging memory, and digested in parts. */
    private static final int[] LENGTHS = {1001, 20_001, 300_001};

    private static final class Wide {
        int f0,
                f1,
                f2,
                f3,
                f4,
                f5,
                f6,
                f7,
                f8,
                f9,
                f10,
                f11,
                f12,
                f13,
                f14,
                f15,
                f16,
                f17,
                f18,
                f19,
                f20,
                f21,
                f22,
                f23,
                f24,
                f25,
                f26,
                f27,
                f28,
                f29,
                f30,
                f31,
                f32,
                f33,
                f34,
                f35,
                f36,
                f37,
                f38,
                f39,
                f40,
                f41,
                f42,
                f43,
                f44,
                f45,
                f46,
                f47,
                f48,
                f49,
                f50,
                f51,
                f52,
                f53,
                f54,
                f55,
                f56,
                f57,
                f58,
                f59,
                f60,
                f61,
                f62,
                f63,
                f64,
                f65,
                f66,
                f67,
                f68,
                f69;
    }

    private static final class Model {
        double rate = 1;
        double[] weights;
        Model next;
        String name;

        Model(int length) {
            weights = new double[length];
        }
    }

    private static void assertReported(String path, Executable use) {
        assertMentions(assertThrows(DeviceException.class, use).getMessage(), "has not uploaded", path);
    }

    private static void train(Device device, Model model) {
        device.forEach(model.weights.length, i -> model.weights[i] += model.rate);
    }

    @OnEveryDevice
    void elementsOfEveryWidthStayRightBesideAKernels(Device device) {
        for (int length : LENGTHS) {
            assertSameAsJava(device, on -> {
                byte[] bytes = new byte[length];
                char[] chars = new char[length];
                float[] floats = new float[length];
                long[] longs = new long[length];
                Object[] all = {bytes, chars, floats, longs};
                int third = length / 3;
                try (Kept data = on.keep(all)) {
                    for (int round = 0; round < 4; round++) {
                        on.forEach(third, i -> {
                            bytes[third + i] += (byte) (i % 3);
                            chars[third + i] += (char) (i % 5 << 8);
                            floats[third + i] -= i % 2;
                            longs[third + i] += (long) (i % 7) << 32;
                        });
                        for (int beside : new int[] {0, third - 1, 2 * third, length - 1}) {
                            bytes[beside]++;
                            chars[beside]++;
                            floats[beside]++;
                            longs[beside]++;
                        }
                    }
                }
                return all;
            });
        }
    }

    @OnEveryDevice
    void anArrayOfManyBatchesComesDownToItsEnd(Device device) {
        assertSameAsJava(device, on -> {
            long[] values = new long[2_200_003];
            try (Kept data = on.keep(values)) {
                on.forEach(values.length - 5, i -> values[i + 5] = i % 4000 < 3000 ? i : 0);
                values[4] = 7;
            }
            return values;
        });
    }

    @OnEveryDevice
    void fieldsStayHoweverManyAClassHas(Device device) {
        assertSameAsJava(device, on -> {
            Wide wide = new Wide();
            try (Kept data = on.keep(wide)) {
                on.forEach(1, i -> wide.f68 = 1 + wide.f69 + wide.f7);
                wide.f9 = wide.f67 = wide.f8 = 7;
                on.forEach(1, i -> wide.f66 = wide.f68 + 1);
                wide.f69 = 8;
                data.download(wide);
            }
            return wide;
        });
    }

    @OnEveryDevice
    void aWriteToSmallDataAfterTheLastLaunchWins(Device device) {
        assertSameAsJava(device, on -> {
            Model[] models = {new Model(3), new Model(3), null};
            int[] fourKibibytes = new int[1024];
            try (Kept data = on.keep(models);
                    Kept more = on.keep(fourKibibytes)) {
                on.forEach(1024, i -> fourKibibytes[i] = i);
                on.forEach(2, i -> {
                    models[i].rate = 5;
                    models[i].name = "kernel";
                    models[i].weights[i] = 2;
                });
                on.forEach(1, i -> models[2] = models[0].next = models[1]);
                fourKibibytes[1023] = -1;
                models[0].rate = 6;
                models[1].name = "host";
                models[1].weights[1] = 3;
                models[2] = models[0];
            }
            return List.of(models, fourKibibytes);
        });
    }

    @OnCompiledDevices
    void aChangeToSmallDataRefusesTheNextLaunchEvenBesideLargeData(Device device) {
        Model model = new Model(100_000);
        try (Resident data = device.keep(model)) {
            for (int launches = 1; launches <= 4; launches++) {
                data.download();
                data.upload();
                IntStream.range(0, launches).forEach(launch -> train(device, model));
                data.download();
                model.rate++;
                assertReported("kernel.arg$1.rate", () -> train(device, model));
            }
            data.upload(model);
            double[] weights = model.weights;
            model.weights = new double[1];
            assertReported("kernel.arg$1.weights", () -> train(device, model));
            assertEquals(1 + 4 + 9 + 16, weights[99_999]);
        }
    }

    @OnCompiledDevices
    void aStoreOfTheValueThatWasThereDoesNotHideTheHostsChange(Device device) {
        for (int length : LENGTHS) {
            int[] values = new int[length];
            assertReported("[", () -> {
                try (Resident data = device.keep(values)) {
                    values[length / 2] = 7;
                    device.forEach(length, i -> values[i] = 0);
                }
            });
            assertEquals(7, values[length / 2]);
        }
    }

    @OnCompiledDevices
    void launchesAloneFindAChangeAnywhereInLargeData(Device device) {
        Model model = new Model(10_000);
        try (Resident data = device.keep(model)) {
            train(device, model);
            model.weights[9_999] = 5;
            // Each launch checks at least one of the 79 stretches.
            assertReported(
                    "weights[9984..9999]", () -> IntStream.range(0, 200).forEach(launch -> train(device, model)));
            assertReported("weights[9984..9999]", () -> train(device, model));
            data.upload(model.weights);
            train(device, model);
        }
        assertArrayEquals(new double[] {1, 6}, Arrays.copyOfRange(model.weights, 9_998, 10_000));
    }

    @OnCompiledDevices
    void aDownloadReportsStaleInputsOfWhatItNamesUntilAnUpload(Device device) {
        Model model = new Model(100_000);
        double[] totals = new double[1];
        try (Resident data = device.keep(model, totals)) {
            device.forEach(1, i -> totals[0] += model.weights[(int) totals[0]] + 1);
            model.weights[50_000] = 1;
            assertReported("Model.weights[49920..50047]", () -> data.download(totals));
            assertReported("Model.weights[49920..50047]", data::download);
            assertEquals(1, totals[0]);
            data.upload(model.weights);
            data.download(totals);
        }
    }

    @OnCompiledDevices
    void aWriteAfterADownloadIsNoFault(Device device) {
        Model model = new Model(100_000);
        try (Resident data = device.keep(model)) {
            train(device, model);
            data.download();
            model.weights[5] += 1;
        }
        assertArrayEquals(new double[] {1, 2, 1}, Arrays.copyOfRange(model.weights, 4, 7));
    }

    @OnCompiledDevices
    void aCloseThatReportsStoresTheRestAndFrees(Device device) {
        Model model = new Model(100_000);
        Model other = new Model(4);
        try (Device own = Device.open(device.name())) {
            Resident data = own.keep(model);
            own.keep(other);
            train(own, model);
            train(own, other);
            model.weights[200] = 7;
            assertReported("Model.weights[128..255]", own::close);
            data.close();
        }
        for (int i = 0; i < model.weights.length; i++) {
            assertEquals(i == 200 ? 7 : i / 128 == 1 ? 0 : 1, model.weights[i]);
        }
        assertEquals(1, other.weights[3]);

        Resident again = device.keep(model);
        train(device, model);
        model.weights[0] = 9;
        assertReported("Model.weights[0..127]", again::close);
        device.keep(model).close();
    }

    @OnCompiledDevices
    void aChangeToAnObjectThatIsThenUnlinkedStaysAndIsReported(Device device) {
        Model head = new Model(1);
        Model tail = new Model(100_000);
        head.next = tail;
        try (Resident data = device.keep(head)) {
            train(device, tail);
            tail.weights[3] = 7;
            tail.name = "host";
            device.forEach(1, i -> head.next = null);
            assertEquals(List.of(7.0, 1.0, "host"), List.of(tail.weights[3], tail.weights[99_999], tail.name));
            assertReported("Model.next.weights[0..127]", data::download);
        }
    }

    @OnCompiledDevices
    void anObjectThatAKernelHasStoredIsWatchedFromThenOn(Device device) {
        Model head = new Model(1);
        Model guest = new Model(2);
        try (Resident data = device.keep(head)) {
            device.forEach(1, i -> {
                guest.rate = 3;
                head.next = guest;
            });
            train(device, guest);
            guest.rate = 4;
            assertReported("kernel.arg$1.rate", () -> train(device, guest));
        }
        assertEquals(List.of(4.0, 3.0), List.of(head.next.rate, head.next.weights[1]));
    }

    @OnCompiledDevices
    void manyRowsAreWatchedAsOneLargeArrayIs(Device device) {
        // More than is ever copied for a baseline.
        int[][] rows = new int[5000][1000];
        Resident data = device.keep(rows);
        device.forEach(1000, 5000, (x, y) -> rows[y][x] = x + y);
        rows[4000][999] = -1;
        assertReported("(int[][] of length 5000)[4000][768..999]", data::close);
        assertEquals(List.of(4767, -1, 5998), List.of(rows[4000][767], rows[4000][999], rows[4999][999]));
    }

    @OnEveryDevice
    void readingOnTheHostIsNoWriteThoughItFillsTheJdksCaches(Device device) {
        assertSameAsJava(device, on -> {
            HashMap<String, BigDecimal> prices = new HashMap<>(Map.of("tea", new BigDecimal(1250).movePointLeft(2)));
            int[] digits = new int[1];
            try (Kept data = on.keep(prices)) {
                assertTrue(prices.values().iterator().next().precision() > 0);
                on.forEach(1, i -> {
                    for (BigDecimal price : prices.values()) {
                        digits[i] += price.precision();
                    }
                });
            }
            return digits;
        });
    }

    @OnCompiledDevices
    void aCollectionThatBothSidesChangedIsReported(Device device) {
        ArrayList<Integer> list = new ArrayList<>();
        Resident data = device.keep(list);
        device.forEach(1, i -> list.add(1));
        list.add(2);
        assertMentions(assertThrows(DeviceException.class, data::close).getMessage(), "ArrayList.");

        ArrayList<Integer> downloaded = new ArrayList<>();
        try (Resident kept = device.keep(downloaded)) {
            device.forEach(1, i -> downloaded.add(1));
            kept.download();
            downloaded.add(2);
        }
        assertEquals(List.of(1, 2), downloaded);
    }
}
