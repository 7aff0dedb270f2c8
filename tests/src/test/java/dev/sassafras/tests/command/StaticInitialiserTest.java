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
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;

/** No other thread can use a class while it is being initialised, so a launch must not wait for one that does. */
class StaticInitialiserTest {
    @TestFactory
    Stream<DynamicTest> everyKindOfLaunchGivesItsAnswer(@TempDir Path folder) {
        Project project = Apps.classes(folder, """
                static final int[] SQUARES = new int[5000];
                static final int[] IDS = new int[8];
                static final class Fill implements Kernel {
                    public void gpuMethod() { IDS[Gpu.threadId()] += Gpu.blockIdxX(); }
                }
                static {
                    try (Device gpu = Device.open()) {
                        for (int i = 0; i < 4; i++) gpu.forEach(SQUARES.length, k -> SQUARES[k] = k * Gpu.threadId());
                        System.out.println(gpu.map(3, k -> SQUARES[k + 1]));
                        System.out.println(gpu.reduceLong(SQUARES.length, 0, k -> SQUARES[k], (a, b) -> a + b));
                        System.out.println(gpu.async(() -> gpu.reduceInt(4, 0, k -> SQUARES[k], (a, b) -> a + b)).join());
                        System.out.println(gpu.map(200_000, k -> new App()).size());
                        gpu.scan(SQUARES, (a, b) -> a ^ b);
                        System.out.println(SQUARES[3]);
                        gpu.drain(java.util.List.of(new int[] {7}), (task, queue) -> {
                            IDS[task[0]] = 10;
                            if (task[0] > 0) queue.add(new int[] {task[0] - 1});
                        });
                        gpu.launch(Grid.blocks(2).threads(4), () -> IDS[Gpu.threadId()] += 100);
                        gpu.launch(Grid.blocks(2).threads(4), new Fill());
                        System.out.println(java.util.Arrays.toString(IDS));
                        try {
                            gpu.forEach(20, k -> SQUARES[k] = IDS[k]);
                        } catch (ArrayIndexOutOfBoundsException e) {
                            System.out.println(e.getMessage());
                        }
                    }
                }
                static void launch(Device device) {}
                """).compile();
        ThrowingConsumer<String> check = device -> {
            assertEquals("""
                    [1, 4, 9]
                    41654167500
                    14
                    200000
                    12
                    [110, 110, 110, 110, 111, 111, 111, 111]
                    Index 8 out of bounds for length 8
                    """, project.run(device, "App").output(), device);
        };
        return Stream.concat(Devices.onEach(check), Devices.onEachCompiled(name -> check.accept(name + ",cpu")));
    }

    @Test
    void onTheJvmABarrierWorksUnlessItsThreadsNeedTheClass(@TempDir Path folder) {
        List<String> lines = Apps.classes(folder, """
                static final int[] OWN = new int[8];
                record Swap(int[] values) implements Kernel {
                    public void gpuMethod() {
                        int other = values[Gpu.threadId() ^ 1];
                        Gpu.barrier();
                        values[Gpu.threadId()] = other;
                    }
                }
                static final class SwapOwn implements Kernel {
                    public void gpuMethod() { new Swap(OWN).gpuMethod(); }
                }
                static {
                    int[] values = {0, 1, 2, 3, 4, 5, 6, 7};
                    Kernel lambda = () -> new Swap(values).gpuMethod();
                    try (Device gpu = Device.open()) {
                        for (Kernel kernel : new Kernel[] {new Swap(values), lambda, new SwapOwn()}) {
                            try {
                                gpu.launch(Grid.blocks(2).threads(4), kernel);
                                System.out.println(java.util.Arrays.toString(values));
                            } catch (DeviceException e) {
                                System.out.println(e.getMessage());
                            }
                        }
                    }
                }
                static void launch(Device device) {}
                """)
                .runFrom(List.of(Project.CLASSES), "jvm", "App")
                .output()
                .lines()
                .toList();
        assertEquals("[1, 0, 3, 2, 5, 4, 7, 6]", lines.get(0));
        assertTrue(lines.get(1).contains("cannot run on jvm from the static initialiser of App"), lines::toString);
        assertEquals(List.of(lines.get(1)), lines.subList(2, lines.size()));
    }
}
