package dev.sassafras.tests.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** What a program sees of its own memory, which only a process of its own can show. */
class HostMemoryTest {
    @TestFactory
    Stream<DynamicTest> aMapThatRunsOutOfJavaHeapHasChangedNothing(@TempDir Path folder) {
        Project project = Apps.classes(folder, """
                static void launch(Device device) {
                    for (int percent : new int[] {5, 55}) {
                        int[] balance = {100};
                        int count = (int) (Runtime.getRuntime().maxMemory() / 4 * percent / 100);
                        try {
                            device.map(count, i -> {
                                if (i == 0) balance[0] -= 10;
                                return null;
                            });
                            System.out.println("done " + balance[0]);
                        } catch (OutOfMemoryError e) {
                            System.out.println("failed " + balance[0]);
                        }
                    }
                }
                """).compile();
        return Devices.onEach(device -> {
            assertEquals(
                    "done 90\nfailed 100\n",
                    project.run(device, "-Xmx64m", "App").output(),
                    device);
        });
    }

    @TestFactory
    Stream<DynamicTest> resultsThatFillTheJavaHeapBitByBitAreDroppedAtOnce(@TempDir Path folder) {
        Project project = Apps.classes(folder, """
                record Pair(long left, long right) {}
                static void attempt(Runnable launch) {
                    try {
                        launch.run();
                        System.out.println("done");
                    } catch (OutOfMemoryError e) {
                        System.out.println("failed, with room for " + new long[1 << 22].length);
                    }
                }
                static void launch(Device device) {
                    attempt(() -> device.map(36_000_000, i -> null));
                    attempt(() -> device.map(10_000_000, i -> new Pair(i, -i)));
                    attempt(() -> device.map(8_000_000, i -> new long[] {i, i, i}));
                    attempt(() -> device.map(1_000_000, i -> new Pair(i, i)));
                }
                """).compile();
        return Devices.onEachCompiled(device -> {
            assertEquals(
                    "failed, with room for 4194304\n".repeat(3) + "done\n",
                    project.run(device, "-Xmx256m", "-XX:+UseG1GC", "App").output(),
                    device);
        });
    }

    @Test
    void idleMemoryIsBoundedAndThenGivenBack(@TempDir Path folder) {
        String printed = Apps.classes(folder, """
                static long residentMiB() throws Exception {
                    String pages = java.nio.file.Files.readString(java.nio.file.Path.of("/proc/self/statm"));
                    return Long.parseLong(pages.split(" ")[1]) >> 8;
                }
                static void fill(Device device, int length) {
                    int[] values = new int[length];
                    device.forEach(length, i -> { if (i % 2 == 0) values[i] += i; });
                }
                static void litter(Device device, int count) {
                    Object[] last = new Object[1];
                    device.forEach(count, i -> last[0] = new long[1000]);
                }
                static void launch(Device device) throws Exception {
                    fill(device, 1);
                    litter(device, 1);
                    long before = residentMiB();
                    for (int length = 1 << 20; length < 8 << 20; length += length / 12) fill(device, length);
                    System.out.println(residentMiB() - before);
                    litter(device, 15_000);
                    for (int wait = 0; wait < 300 && residentMiB() - before > 40; wait++) Thread.sleep(100);
                    System.out.println(residentMiB() - before);
                    fill(device, 8 << 20);
                    litter(device, 15_000);
                }
                """)
                .compile()
                .run("cpu", "-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch", "App")
                .output();
        List<Integer> growth = printed.lines().map(Integer::valueOf).toList();
        // The largest launch needs 64 MiB, and all together 700.
        assertTrue(growth.get(0) > 40 && growth.get(0) < 300 && growth.get(1) <= 40, growth::toString);
    }
}
