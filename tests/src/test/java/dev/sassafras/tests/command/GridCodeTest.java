package dev.sassafras.tests.command;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the compiler refuses of blocks, and the code that it makes for them. */
class GridCodeTest {
    @TempDir
    Path folder;

    private String errors(String members) {
        Completed compiled = Apps.classes(folder, members).tryCompile();
        assertEquals(1, compiled.status(), compiled::toString);
        return compiled.err();
    }

    @Test
    void whatBelongsToLaunchIsAnErrorElsewhere() {
        String errors = errors("""
                static void meet() { Gpu.barrier(); }
                static void launch(Device device) {
                    int[] out = {0};
                    device.forEach(1, i -> meet());
                    device.forEach(1, 1, (x, y) -> out[x] = Gpu.blockIdxY());
                    device.map(1, i -> Shared.ints(4).length);
                    device.reduceInt(1, 0, i -> Warp.shuffleUp(i, 1), Integer::sum);
                }
                """);
        assertMentions(errors, "Gpu.barrier works only under Device.launch", "at App.meet(App.java:2)", "(App.java:5)");
        assertMentions(errors, "Gpu.blockIdxY", "Shared.ints", "Warp.shuffleUp");
    }

    @Test
    void aSharedArrayMustNotOutliveItsBlock() {
        String errors = errors("""
                record Box(int[] cells) {}
                static class Fault extends RuntimeException { long[] seen; }
                static Object kept, boxed;
                static void launch(Device device) {
                    float[][] rows = new float[1][];
                    device.launch(Grid.blocks(1), () -> kept = Shared.bytes(4));
                    device.launch(Grid.blocks(1), () -> rows[0] = Shared.floats(4));
                    device.launch(Grid.blocks(1), () -> boxed = new Box(Shared.ints(4)));
                    device.launch(Grid.blocks(1), () -> { var f = new Fault(); f.seen = Shared.longs(4); throw f; });
                }
                """);
        assertMentions(errors, "outlive its block", "App.kept", "an array's element", "Box.cells", "Fault.seen");
        assertMentions(errors, "(App.java:7)", "(App.java:8)", "(App.java:9)", "(App.java:10)");
    }

    @Test
    void aSharedArrayOfKnownLengthCostsNoLoadOfItsHeader() {
        String ptx = Apps.classes(folder, """
                        static void launch(Device device) {
                            float[] values = new float[64];
                            device.launch(Grid.blocks(1).threads(64), () -> {
                                float[] tile = Shared.floats(64);
                                tile[Gpu.threadIdxX()] = values[Gpu.threadId()];
                                for (int k = 0; k < values.length; k++) Gpu.barrier();
                                values[Gpu.threadId()] = tile[63 - Gpu.threadIdxX()];
                            });
                        }
                        """)
                .compile()
                .sassafras("inspect", Project.JAR, "--ptx")
                .output();
        assertMentions(ptx, "st.shared", "barrier.red.or");
        assertEquals(1, ptx.lines().filter(line -> line.contains("ld.shared")).count(), ptx);
        assertFalse(ptx.contains("bar.sync") || ptx.contains(".aligned") || ptx.contains("cvta.shared"), ptx);
    }
}
