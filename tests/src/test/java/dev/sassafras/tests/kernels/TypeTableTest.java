package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.Device;
import dev.sassafras.IndexKernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.OnCompiledDevices;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What a kernel knows of classes stays on the device, and grows as it meets more. */
class TypeTableTest {
    private static final List<Class<?>> ELEMENTS = List.of(int.class, long.class, String.class, Integer.class);
    private static final int DEPTHS = 40;

    private record Newcomer(int value) {}

    private record Describe(Object[] objects, int[] answers) implements IndexKernel {
        @Override
        public void run(int i) {
            Object object = objects[i];
            int tests = (object instanceof Object[][] ? 1 : 0) + (object instanceof Comparable<?>[] ? 2 : 0);
            int supertypes = objects[0].getClass().isInstance(object) ? 4 : 0;
            answers[i] = 8 * object.getClass().getName().length() + tests + supertypes;
        }
    }

    /** Each number gives an array of another class. */
    private static Object sample(int number) {
        return Array.newInstance(ELEMENTS.get(number % ELEMENTS.size()), new int[1 + number / ELEMENTS.size()]);
    }

    private static void describe(Device device, Object... objects) {
        Describe expected = new Describe(objects, new int[objects.length]);
        IntStream.range(0, objects.length).forEach(expected::run);
        Describe actual = new Describe(objects, new int[objects.length]);
        device.forEach(objects.length, actual);
        assertArrayEquals(expected.answers(), actual.answers());
    }

    @OnCompiledDevices
    void launchesMeetNewClassesWhileOthersRun(String name) {
        try (Device device = Device.open(name)) {
            // The supertype is met only after its subtypes.
            IntStream.range(0, ELEMENTS.size() * DEPTHS)
                    .parallel()
                    .forEach(k -> describe(device, sample(k / 2), sample(k), "text"));
            describe(device, new Object[0][], sample(6), sample(7), sample(2), sample(100));
        }
    }

    @OnCompiledDevices
    void aLaunchSendsNoMoreForTheClassesOfOtherKernels(String name) {
        assertEquals(bytesUploadedAfter(name, 1), bytesUploadedAfter(name, ELEMENTS.size() * DEPTHS));
    }

    private static long bytesUploadedAfter(String name, int otherClasses) {
        try (Device device = Device.open(name)) {
            describe(
                    device,
                    IntStream.range(0, otherClasses)
                            .mapToObj(TypeTableTest::sample)
                            .toArray());
            Object[] objects = {new Newcomer(1)};
            int[] lengths = new int[1];
            List<LaunchStats> launches = new ArrayList<>();
            device.withListener(launches::add)
                    .forEach(
                            1, i -> lengths[i] = objects[i].getClass().getName().length());
            assertEquals(Newcomer.class.getName().length(), lengths[0]);
            return launches.get(0).bytesUploaded();
        }
    }
}
