import dev.sassafras.Device;
import java.util.Arrays;

/**
 * Java's arithmetic at its edges. Each check applies one expression to every pair from two tables, then prints the
 * diagonal (pairs chosen by hand, in hex) and a digest of the whole square.
 */
public class Arithmetic {
    static final int N = 8;

    static long bits(float v) {
        return Float.floatToIntBits(v) & 0xffffffffL;
    }

    static long bits(double v) {
        return Double.doubleToLongBits(v);
    }

    static long pair(int high, int low) {
        return (long) high << 32 | low & 0xffffffffL;
    }

    static int flag(boolean p, int place) {
        return p ? 1 << place : 0;
    }

    static int order(float u, float v) {
        return flag(u < v, 0)
                | flag(u <= v, 1)
                | flag(u > v, 2)
                | flag(u >= v, 3)
                | flag(u == v, 4)
                | flag(u != v, 5)
                | flag(!(u < v), 6)
                | flag(!((double) u >= v), 7);
    }

    /** Each of these is always true, or always false, for integers that cannot wrap. */
    static int wraps(int u, int v) {
        return flag(u + 1 > u, 0)
                | flag(u * 2 / 2 == u, 1)
                | flag(Math.abs(u) >= 0, 2)
                | flag(u * u >= 0, 3)
                | flag(u - v < 0 == u < v, 4)
                | flag(u < 0 && -u < 0, 5);
    }

    static int narrow(int u, int v) {
        byte small = (byte) u;
        char letter = (char) u;
        small >>>= 1;
        letter -= v;
        return small * 65536 + letter + (short) (u + v);
    }

    public static void main(String[] args) {
        int[] a = {Integer.MIN_VALUE, Integer.MAX_VALUE, -7, 7, 46341, -129, 0x01000001, -0x12345678};
        int[] b = {-1, 1, 2, -2, 46341, 32, 33, Integer.MIN_VALUE};
        long[] p = {Long.MIN_VALUE, Long.MAX_VALUE, -7, 1L << 32, 0x4000004000000001L, -1, (1L << 53) + 1, 0};
        long[] q = {-1, 2, 4, (1L << 32) + 1, -3, 64, 65, Long.MIN_VALUE};
        float[] f = {Float.NaN, -0f, 0f, Float.MIN_VALUE, 1e30f, -5.5f, Float.MIN_NORMAL, 1f / 0};
        float[] g = {1f, 0f, -0f, 0.75f, 0.3f, 2.75f, 3f, Float.NaN};
        double[] d = {Double.NaN, -0.0, 0.0, Double.MIN_VALUE, 1e300, -5.5, Double.MIN_NORMAL, 7.25};
        double[] e = {1.0, 0.0, -0.0, 1.5, 0.7, 2.75, 3e-310, -1.0 / 0};
        double[] wide = {Double.NaN, 3e9, -3e9, 1e19, -1.0 / 0, -0.9, 300.7, 1e-40};
        double[] half = {0.49999999999999994, -0.5, 2.5, -2.5, 0x1p52 + 1, -1e300, 8388609, 0.4999999701976776};
        float[] nearF = {1 + 0x1p-12f, 0.1f, 1 / 3f, 1.7f, -4097f, 3e38f, 1e-23f, 9.99f};
        double[] nearD = {1 + 0x1p-27, 0.1, 1 / 3.0, 1.7, -134217729.0, 1e22, 1e-160, 9.99};
        long[] o = new long[N * N];

        try (Device gpu = Device.open()) {
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = pair(a[x] + b[y], a[x] * b[y] >> 7));
            show("int overflow", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = wraps(a[x], b[y]));
            show("wrapping comparisons", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = (long) a[x] * b[y] + (a[x] + b[y]) + p[x] * q[y]);
            show("widening products", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = pair(a[x] / b[y], a[x] % b[y]));
            show("int divide", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = p[x] / q[y] + 1000 * (p[x] % q[y]));
            show("long divide", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = pair(a[x] / 8 + a[y] / -1, a[x] % 8) + p[y] % 1024);
            show("constant divisors", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = pair(a[x] << b[y], (a[x] >> b[y]) + (a[x] >>> q[y])));
            show("int shifts", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = (p[x] << q[y]) + 3 * (p[x] >> b[y]) + 5 * (p[x] >>> q[y]));
            show("long shifts", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = pair(narrow(a[x], b[y]), (int) p[x]));
            show("narrowing", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = pair(Math.floorDiv(a[x], b[y]), Math.floorMod(a[x], b[y])));
            show("floorDiv floorMod", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = Math.floorMod(p[x], q[y]) + Math.abs(p[x]) + Math.abs(a[y]));
            show("long floorMod abs", o);
            gpu.forEach(
                    N,
                    N,
                    (x, y) -> o[y * N + x] = pair(
                            Integer.rotateLeft(a[x], b[y]),
                            Long.numberOfLeadingZeros(p[x]) << 16
                                    | Long.numberOfTrailingZeros(p[y]) << 8
                                    | Integer.bitCount(a[x])));
            show("bit methods", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = order(f[x], g[y]));
            show("unordered comparisons", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(f[x] + 0f) << 32 | bits(0f - g[y]));
            show("adding zero", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(-d[x]) + 3 * bits(e[y] * 0.0) + bits(Math.abs(f[x])));
            show("sign of zero", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(Math.min(f[x], g[y])) << 32 | bits(Math.max(f[x], g[y])));
            show("float min max", o);
            gpu.forEach(
                    N,
                    N,
                    (x, y) -> o[y * N + x] = bits(Math.min(d[x], e[y]))
                            + 2 * bits(Math.max(d[x], e[y]))
                            + (bits(Math.max(d[x], e[y])) >>> 63));
            show("double min max", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(f[x] * g[y]) << 32 | bits(f[x] / g[y]));
            show("float denormals", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(d[x] / e[y]) + bits(d[x] - e[y]) / 3);
            show("double denormals", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(f[x] % g[y]));
            show("float remainder", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(d[x] % e[y]));
            show("double remainder", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = pair((int) wide[x], (byte) wide[y] << 16 | (char) wide[y]));
            show("saturating to int", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = (long) wide[x] + (long) f[y] / 4 + (int) f[y]);
            show("saturating to long", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits((float) p[x]) << 32 | bits((float) wide[y]));
            show("rounding to float", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits((float) ((a[x] >>> 4 & 15) - 9)) + bits((double) p[y]));
            show("masked then signed", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = Math.round(half[x]) + 4L * Math.round((float) half[y]));
            show("round", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(Math.rint(half[x])) + bits(Math.ceil(wide[y])) / 5);
            show("rint ceil", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(nearF[x] * nearF[y] - 1f));
            show("float not fused", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(nearD[x] * nearD[y] - 1.0));
            show("double not fused", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(Math.fma(nearD[x], nearD[y], -1.0)));
            show("fused on request", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits(nearF[x] / 10f) << 32 | bits(nearF[y] + 1e4f - 1e4f));
            show("no reciprocal or regrouping", o);
            gpu.forEach(N, N, (x, y) -> o[y * N + x] = bits((float) Math.sqrt(f[x])) + bits(Math.sqrt(nearD[y])));
            show("sqrt", o);

            double[] sines = new double[N];
            gpu.forEach(N, i -> sines[i] = Math.sin(nearD[i]));
            int close = 0;
            for (int i = 0; i < N; i++) {
                double want = StrictMath.sin(nearD[i]);
                if (Math.abs(sines[i] - want) <= 2 * Math.ulp(want)) close++;
            }
            System.out.println("sines within bounds: " + close);
        }
    }

    static void show(String label, long[] square) {
        StringBuilder line = new StringBuilder(label + ":");
        for (int i = 0; i < N; i++) line.append(' ').append(Long.toHexString(square[i * N + i]));
        long digest = 0;
        for (long v : square) digest = Long.rotateLeft((digest + v) * 0x9e3779b97f4a7c15L, 29) + 1;
        System.out.println(line + " #" + Long.toHexString(digest));
        Arrays.fill(square, 0x5a5a);
    }
}
