import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;

/** Sums a segment of bytes in one launch, and then changes and sums it while it is kept. The argument is its size in MiB. */
public class LargeSegment {
    static long sum(Device device, MemorySegment bytes) {
        return device.reduceLongRangeToLong(bytes.byteSize(), 0, i -> bytes.get(JAVA_BYTE, i), Long::sum);
    }

    static void require(MemorySegment bytes, long sum) {
        long expected = LongStream.range(0, bytes.byteSize())
                .parallel()
                .map(i -> bytes.get(JAVA_BYTE, i))
                .sum();
        if (sum != expected) {
            throw new IllegalStateException("The sum is " + expected + ", and not " + sum);
        }
    }

    static void print(String what, LaunchStats stats) {
        System.out.printf(
                "%s: %.1f ms, of which the kernel took %.1f%n",
                what, stats.totalTime().toNanos() / 1e6, stats.kernelTime().toNanos() / 1e6);
    }

    public static void main(String[] args) {
        long size = (args.length == 0 ? 6144 : Long.parseLong(args[0])) << 20;
        try (Arena arena = Arena.ofShared();
                Device device = Device.open()) {
            MemorySegment bytes = arena.allocate(size);
            // No two stretches of 2^31 bytes have the same sum, so an index that wraps shows.
            LongStream.range(0, size).parallel().forEach(i -> bytes.set(JAVA_BYTE, i, (byte) (i % 101 + (i >> 30))));
            sum(device, bytes);
            require(bytes, sum(device.withListener(stats -> print("the sum", stats)), bytes));

            long sum;
            try (Resident kept = device.keep(bytes)) {
                print(
                        "a change, kept",
                        device.forEachLong(
                                size, i -> bytes.set(JAVA_BYTE, i, (byte) (bytes.get(JAVA_BYTE, i) - (i >> 29)))));
                sum = sum(device.withListener(stats -> print("the sum, kept", stats)), bytes);
                kept.download();
            }
            require(bytes, sum);
            if (bytes.get(JAVA_BYTE, size - 1) != (byte) ((size - 1) % 101 + (size - 1 >> 30) - (size - 1 >> 29))) {
                throw new IllegalStateException("The last byte is wrong");
            }
            System.out.println((size >> 20) + " MiB on " + device + ": all right");
        }
    }
}
