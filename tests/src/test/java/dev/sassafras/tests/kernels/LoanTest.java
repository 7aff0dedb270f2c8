package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Loan;
import dev.sassafras.Resident;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.tests.OnCompiledDevices;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Another library is played by a second handle on the same device, which copies between the addresses. */
class LoanTest {
    private static void copy(Device device, long target, long source, int ints) {
        try (NativeDevice other = device.name().equals("cpu") ? NativeDevice.openCpu() : NativeDevice.openGpu(0);
                DeviceStream stream = other.openStream()) {
            stream.copy(target, source, (long) ints * Integer.BYTES);
            stream.finish();
        }
    }

    @OnCompiledDevices
    void theLibrarySeesTheKernelsWorkAndItsOwnComesDown(Device device) {
        for (int n : new int[] {10, 5_000, 100_000}) {
            int[] from = new int[n], to = new int[n];
            try (Resident data = device.keep(from, to)) {
                for (int round = 1; round <= 3; round++) {
                    device.forEach(n, i -> from[i] += i);
                    data.lend(loan -> copy(device, loan.write(to), loan.read(from), n));
                    data.download(to);
                    int times = round;
                    assertArrayEquals(IntStream.range(0, n).map(i -> times * i).toArray(), to);
                }
            }
        }
    }

    @OnCompiledDevices
    void aViewIsLentFromItsOwnStart(Device device) {
        for (int n : new int[] {16, 100_000}) {
            ByteBuffer whole = ByteBuffer.allocateDirect(4 * n).order(ByteOrder.nativeOrder());
            IntBuffer to = whole.asIntBuffer().slice(5, 2);
            IntBuffer from = IntBuffer.wrap(new int[] {1, 2, 3}).slice(1, 2).asReadOnlyBuffer();
            try (Resident data = device.keep(whole, to, from)) {
                data.lend(loan -> {
                    assertThrows(ReadOnlyBufferException.class, () -> loan.write(from));
                    copy(device, loan.write(to), loan.read(from), 2);
                });
            }
            assertArrayEquals(
                    new int[] {0, 2, 3, 0},
                    IntStream.range(4, 8).map(whole.asIntBuffer()::get).toArray());
        }
    }

    @OnCompiledDevices
    void whatWasStoredBeforeAnExceptionStays(Device device) {
        int[] from = {1, 2}, to = new int[2];
        try (Resident data = device.keep(from, to)) {
            assertThrows(
                    ArithmeticException.class,
                    () -> data.lend(loan -> {
                        copy(device, loan.write(to), loan.read(from), 2);
                        throw new ArithmeticException();
                    }));
        }
        assertArrayEquals(from, to);
    }

    @OnCompiledDevices
    void aForgottenUploadIsReported(Device device) {
        int[] small = new int[10], large = new int[5_000];
        try (Resident data = device.keep(small, large)) {
            small[3] = large[3] = 1;
            assertMentions(
                    assertThrows(DeviceException.class, () -> data.lend(loan -> loan.read(small)))
                            .getMessage(),
                    "[3]");
            data.lend(loan -> loan.read(large));
            assertMentions(assertThrows(DeviceException.class, data::download).getMessage(), "[0..255]");
            data.upload();
        }
    }

    @OnCompiledDevices
    void onlyItsOwnArraysOfNumbersAreLentAndOnlyForATime(Device device) {
        int[][] rows = new int[2][4];
        int[] others = new int[4];
        Loan[] stale = new Loan[1];
        try (Resident data = device.keep(rows);
                Resident other = device.keep(others)) {
            data.lend(loan -> {
                stale[0] = loan;
                assertEquals(device.name().equals("cpu"), loan.stream() == 0);
                for (Object refused : new Object[] {rows, others, new int[1]}) {
                    assertThrows(IllegalArgumentException.class, () -> loan.read(refused));
                }
                assertThrows(IllegalStateException.class, other::download);
                assertThrows(IllegalStateException.class, () -> device.forEach(4, i -> others[i]++));
                assertThrows(IllegalStateException.class, device::close);
            });
            assertThrows(IllegalStateException.class, () -> stale[0].read(rows[0]));
            data.download();
        }
    }

    @Test
    void theJvmHasNoAddresses() {
        try (Device device = Device.open("jvm");
                Resident data = device.keep(new int[1])) {
            assertThrows(DeviceException.class, () -> data.lend(Loan::stream));
        }
    }
}
