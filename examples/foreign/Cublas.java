import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.sassafras.Device;
import dev.sassafras.Loan;
import dev.sassafras.Resident;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;

/** A kernel fills two kept matrices, cuBLAS multiplies them where they lie, and another kernel goes on from there. */
public final class Cublas {
    private static final int N = 1024;
    private static final int NOT_TRANSPOSED = 0;

    private final SymbolLookup library;

    private Cublas(String name) {
        this.library = SymbolLookup.libraryLookup(name, Arena.global());
    }

    public static void main(String[] args) {
        Cublas cublas = new Cublas(args.length > 0 ? args[0] : "libcublas.so");
        float[] a = new float[N * N];
        float[] b = new float[N * N];
        float[] c = new float[N * N];
        float[] rowSums = new float[N];
        try (Device gpu = Device.open("gpu");
                Resident data = gpu.keep(a, b, c, rowSums)) {
            gpu.forEach(N * N, i -> {
                a[i] = i % 7 - 3;
                b[i] = i % 5 - 2;
            });
            data.lend(loan -> cublas.multiply(loan, a, b, c));
            gpu.forEach(N, row -> {
                for (int k = 0; k < N; k++) {
                    rowSums[row] += Math.abs(c[row * N + k]);
                }
            });
        }
        verify(a, b, c, rowSums);
        System.out.println("cuBLAS and plain Java agree on all " + c.length + " elements");
    }

    /** cuBLAS takes matrices by columns, so it is asked for the transposed product. */
    private void multiply(Loan loan, float[] a, float[] b, float[] c) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment made = arena.allocate(JAVA_LONG);
            MemorySegment one = arena.allocateFrom(JAVA_FLOAT, 1);
            MemorySegment zero = arena.allocateFrom(JAVA_FLOAT, 0);
            call("cublasCreate_v2", made);
            long handle = made.get(JAVA_LONG, 0);
            try {
                call("cublasSetStream_v2", handle, loan.stream());
                call(
                        "cublasSgemm_v2",
                        handle,
                        NOT_TRANSPOSED,
                        NOT_TRANSPOSED,
                        N,
                        N,
                        N,
                        one,
                        loan.read(b),
                        N,
                        loan.read(a),
                        N,
                        zero,
                        loan.write(c),
                        N);
            } finally {
                call("cublasDestroy_v2", handle);
            }
        }
    }

    private void call(String function, Object... arguments) {
        MemoryLayout[] layouts = Arrays.stream(arguments)
                .map(each -> each instanceof Integer ? JAVA_INT : each instanceof Long ? JAVA_LONG : ADDRESS)
                .toArray(MemoryLayout[]::new);
        int status;
        try {
            status = (int) Linker.nativeLinker()
                    .downcallHandle(library.find(function).orElseThrow(), FunctionDescriptor.of(JAVA_INT, layouts))
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(function + " cannot be called", e);
        }
        if (status != 0) {
            throw new IllegalStateException(function + " gave the status " + status);
        }
    }

    /** The numbers are small integers, so every order of summing is exact. */
    private static void verify(float[] a, float[] b, float[] c, float[] rowSums) {
        for (int row = 0; row < N; row++) {
            float[] expected = new float[N];
            float sum = 0;
            for (int k = 0; k < N * N; k++) {
                expected[k % N] += a[row * N + k / N] * b[k];
            }
            boolean isRight = true;
            for (int column = 0; column < N; column++) {
                isRight &= expected[column] == c[row * N + column];
                sum += Math.abs(expected[column]);
            }
            if (!isRight || sum == 0 || sum != rowSums[row]) {
                throw new AssertionError("Row " + row + " differs");
            }
        }
    }
}
