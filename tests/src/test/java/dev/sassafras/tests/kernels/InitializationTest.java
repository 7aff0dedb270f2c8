package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Resident;
import dev.sassafras.tests.FreshClasses;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A class is initialised only if a thread uses it. That happens once, so each run has classes of its own. */
class InitializationTest {
    private static final List<String> INITIALIZED = new ArrayList<>();

    private static int note(String name) {
        INITIALIZED.add(name);
        return INITIALIZED.size();
    }

    private static final class Read {
        static final int PLACE = note("read");
    }

    private static final class Written {
        static int place = note("written");
    }

    private static final class Called {
        static {
            note("called");
        }

        static int twice(int value) {
            return 2 * value;
        }
    }

    private static class Base {
        static {
            note("base");
        }
    }

    private static final class Made extends Base {}

    private interface Constants {
        int PLACE = note("constants");
    }

    private enum Colour {
        RED,
        GREEN;

        static {
            note("colour");
        }
    }

    private static int use(int way) {
        return switch (way) {
            case 1 -> Read.PLACE;
            case 2 -> Written.place += 10;
            case 3 -> Called.twice(way);
            case 4 -> new Made() != null ? way : 0;
            case 5 -> Constants.PLACE;
            case 6 -> EnumSet.allOf(Colour.class).size();
            default -> 0;
        };
    }

    static final class EachWay implements Consumer<Device> {
        @Override
        public void accept(Device device) {
            List<String> names = List.of("read", "written", "called", "base", "constants", "colour");
            int[] results = new int[names.size() + 1];
            for (int way = 0; way < results.length; way++) {
                int taken = way;
                device.forEach(100, i -> {
                    if (i == 50) {
                        results[taken] += use(taken);
                    }
                });
                assertEquals(names.subList(0, way), INITIALIZED);
            }
            assertArrayEquals(new int[] {0, 1, 12, 6, 4, 5, 2}, results);
        }
    }

    @OnEveryDevice
    void eachKindOfUseInitialisesItsClassAndNoOther(Device device) {
        FreshClasses.run(EachWay.class, device);
    }

    static final class OnKeptData implements Consumer<Device> {
        @Override
        public void accept(Device device) {
            int[] steps = new int[64];
            try (Resident data = device.keep(steps)) {
                for (int step = 0; step < 8; step++) {
                    boolean uses = step == 5;
                    device.forEach(steps.length, i -> {
                        steps[i]++;
                        if (uses && i == 63) {
                            steps[i] += Read.PLACE * Constants.PLACE * 50;
                        }
                    });
                }
                data.download();
            }
            assertEquals(8, steps[0]);
            assertEquals(108, steps[63]);
        }
    }

    @OnEveryDevice
    void theAttemptsBeforeAnInitialiserLeaveNoTrace(Device device) {
        FreshClasses.run(OnKeptData.class, device);
    }

    private static int setting = 1;
    private static int[] table;

    private static final class Snapshot {
        static final int SETTING = setting;
    }

    private static final class Tables {
        static {
            table = new int[] {7};
        }

        static void ensure() {}
    }

    static final class OutOfTurn implements Consumer<Device> {
        @Override
        public void accept(Device device) {
            Supplier<List<Integer>> writesFirst = () -> device.map(1, i -> {
                setting = 42;
                return Snapshot.SETTING;
            });
            assertMentions(
                    assertThrows(DeviceException.class, writesFirst::get).getMessage(),
                    "$Snapshot after it has used",
                    "InitializationTest.setting");
            assertEquals(1, Snapshot.SETTING);
            assertEquals(List.of(1), writesFirst.get());

            assertThrows(
                    DeviceException.class,
                    () -> device.map(1, i -> {
                        boolean wasMissing = table == null;
                        Tables.ensure();
                        return wasMissing;
                    }));
            assertEquals(List.of(7), device.map(1, i -> {
                Tables.ensure();
                return table[0];
            }));
        }
    }

    @OnCompiledDevices
    void anInitialiserThatMustFollowTheKernelsUseOfAFieldIsRefused(Device device) {
        FreshClasses.run(OutOfTurn.class, device);
    }

    private static final class Unlicensed {
        static final int KEY = Integer.parseInt("no key");
    }

    static final class Failing implements Consumer<Device> {
        @Override
        public void accept(Device device) {
            int[] values = {1, 1, 1, 1};
            Runnable launch = () -> device.forEach(4, i -> values[i] = values[i] < 0 ? Unlicensed.KEY : 10 / values[i]);
            launch.run();
            values[2] = -1;
            assertInstanceOf(
                    NumberFormatException.class,
                    assertThrows(ExceptionInInitializerError.class, launch::run).getCause());
            assertThrows(NoClassDefFoundError.class, launch::run);
            assertArrayEquals(new int[] {10, 10, -1, 10}, values);
            values[1] = 0;
            assertThrows(ArithmeticException.class, launch::run);
        }
    }

    @OnCompiledDevices
    void anInitialiserFailsOnlyTheLaunchesThatNeedIt(Device device) {
        FreshClasses.run(Failing.class, device);
    }

    static final class Split implements Consumer<Device> {
        @Override
        public void accept(Device device) {
            int[] values = new int[1 << 16];
            try (Device both = Device.open(device.name() + ",cpu")) {
                both.forEach(values.length, i -> values[i] += i == values.length - 1 ? 1 + Read.PLACE : 1);
            }
            assertEquals(List.of(1, 2), List.of(values[0], values[values.length - 1]));
        }
    }

    @OnCompiledDevices
    void aLaunchOnSeveralDevicesStartsAgainOnAllOfThem(Device device) {
        FreshClasses.run(Split.class, device);
    }
}
