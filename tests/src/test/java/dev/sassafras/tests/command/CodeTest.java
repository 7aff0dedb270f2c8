package dev.sassafras.tests.command;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.tests.Project;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the PTX must and must not hold, matched loosely. */
class CodeTest {
    private static final String GATHER = """
            %s static class Holder {
                %s static void gather(Device device, float[] to, float[] from, int[] places) {
                    device.forEach(to.length, i -> to[i] += to[i] * from[places[i]]);
                }
            }
            static void launch(Device device) {}
            """;

    @TempDir
    Path folder;

    private String ptx(String members) {
        return Apps.classes(folder, members)
                .compile()
                .sassafras("inspect", Project.JAR, "--ptx")
                .output();
    }

    private static long count(String pattern, String ptx) {
        return Pattern.compile(pattern).matcher(ptx).results().count();
    }

    @Test
    void onlyFastMathFusesOnAClassOrAMethod() {
        String option = "@GpuKernel(fastMath = true)";
        String exact = ptx(GATHER.formatted("", ""));
        // Without a rounding mode, ptxas would be free to fuse them.
        assertTrue(exact.contains("mul.rn.f32") && exact.contains("add.rn.f32") && !exact.contains("fma."), exact);
        for (String fast : new String[] {ptx(GATHER.formatted(option, "")), ptx(GATHER.formatted("", option))}) {
            assertTrue(fast.contains("fma."), fast);
        }
    }

    @Test
    void boundsChecksCanBeLeftOutOnAClassOrAMethod() {
        String option = "@GpuKernel(boundsChecks = false)";
        long checked = count("setp\\.", ptx(GATHER.formatted("", "")));
        for (String unchecked : new String[] {ptx(GATHER.formatted(option, "")), ptx(GATHER.formatted("", option))}) {
            assertTrue(count("setp\\.", unchecked) < checked, unchecked);
        }
    }

    @Test
    void anArrayKernelUsesGlobalMemoryAndPaysForNoOtherFeature() {
        String ptx = ptx(GATHER.formatted("", ""));
        assertTrue(ptx.contains("ld.global.nc") && ptx.contains("st.global"), ptx);
        assertFalse(ptx.contains(".local") || ptx.contains("trap;") || ptx.contains("stacksave"), ptx);
    }

    @Test
    void shortLivedRecordsStayInRegistersAndPublishedOnesDoNot() {
        String kernel = """
                record Vec(float x, float y) {
                    Vec plus(Vec v) { return new Vec(x + v.x, y + v.y); }
                }
                static Vec last;
                static void launch(Device device) {
                    float[] out = new float[9];
                    device.forEach(9, i -> {
                        Vec sum = new Vec(0, 0);
                        for (int k = 0; k < i; k++) sum = k %% 2 == 0 ? sum.plus(new Vec(k, 1)) : sum;
                        out[i] = sum.x() * sum.y();
                        %s
                    });
                }
                """;
        assertFalse(allocates(kernel.formatted("")));
        assertTrue(allocates(kernel.formatted("last = sum;")));
    }

    @Test
    void binsBytesAndFastFunctionsGetTheirInstructions() {
        String ptx = ptx("""
                @GpuKernel(fastMath = true)
                static void launch(Device device) {
                    byte[] bytes = new byte[64];
                    float[] waves = new float[64];
                    int[] bins = new int[256];
                    device.forEach(64, i -> {
                        int dot = 0;
                        for (int k = 0; k < bytes.length; k++) dot += bytes[k] * (bytes[k] & 255);
                        waves[i] = (float) Math.sin(waves[i]) + (float) Math.log(waves[i]);
                        dev.sassafras.Atomics.add(bins, dot & 255, 1);
                    });
                }
                """);
        for (String instruction : new String[] {"dp4a.s32.u32", "sin.approx", "lg2.approx", "\\.shared\\S*\\.add"}) {
            assertTrue(count(instruction, ptx) > 0, instruction + " in " + ptx);
        }
        assertFalse(ptx.contains(".f64"), ptx);
    }

    @Test
    void aHalfThatGoesIntoArithmeticIsWidenedByOneInstruction() {
        String ptx = ptx("""
                static void launch(Device device) {
                    short[] halves = new short[64];
                    float[] sums = new float[64];
                    device.forEach(64, i -> sums[i] += dev.sassafras.Half.float16ToFloat(halves[i]));
                }
                """);
        assertTrue(ptx.contains("cvt.f32.f16") && !ptx.contains("setp.nan"), ptx);
    }

    @Test
    void onlyKernelsThatMayWaitAskForAdmissionAndOnlyCountersThatPublishHaveFences() {
        String kernel = """
                static void launch(Device device) {
                    var counter = new java.util.concurrent.atomic.AtomicInteger();
                    int[] out = new int[64];
                    device.forEach(64, i -> { %s });
                }
                """;
        // Only admission takes a power of two, and only a volatile update is followed by such a fence.
        String admission = "ex2.approx";
        String fence = "fence.acq_rel";
        String first = ptx(kernel.formatted("out[counter.getAndIncrement()] = i;"));
        assertTrue(first.contains("shfl.sync") && !first.contains(fence) && !first.contains(admission), first);
        assertTrue(ptx(kernel.formatted("out[i] = 1; out[i] = out[counter.getAndIncrement()];"))
                .contains(fence));
        assertTrue(
                ptx(kernel.formatted("counter.updateAndGet(old -> old + i);")).contains(admission));
        assertTrue(ptx(kernel.formatted("synchronized (out) { out[0]++; }")).contains(admission));
    }

    @Test
    void onlyFastMathMultipliesHalvesOfOneFormatOnTheTensorCores() {
        String product = """
                @GpuKernel(fastMath = %s)
                static void launch(Device device) {
                    int n = device.name().length();
                    short[] a = new short[n * n], b = new short[n * n];
                    float[] c = new float[n * n];
                    device.forEach(n, n, (x, y) -> {
                        float sum = 0;
                        for (int k = 0; k < n; k++) {
                            sum = Math.fma(dev.sassafras.Half.bfloat16ToFloat(a[y * n + k]), dev.sassafras.Half.%sToFloat(b[x * n + k]), sum);
                        }
                        c[y * n + x] = sum;
                    });
                }
                """;
        assertTrue(ptx(product.formatted(true, "bfloat16")).contains("m16n8k16.row.col.f32.bf16"));
        assertFalse(ptx(product.formatted(false, "bfloat16")).contains("mma."));
        assertFalse(ptx(product.formatted(true, "float16")).contains("mma."));
    }

    private boolean allocates(String members) {
        return Apps.classes(folder, members)
                .compile()
                .sassafras("inspect", Project.JAR)
                .output()
                .contains("allocates");
    }
}
