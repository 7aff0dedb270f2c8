import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.sassafras.Device;
import dev.sassafras.IndexKernel;
import dev.sassafras.Resident;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Each line says whether a launch on memory segments did what a plain loop does, and what both threw. */
public class Segments {
    static final int COUNT = 100;
    static final int BYTES = 32 * COUNT;
    static final ValueLayout.OfShort BIG_SHORT = JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN);

    static Device device;

    static IndexKernel byIndex(MemorySegment from, MemorySegment to, int first) {
        return i -> {
            to.setAtIndex(JAVA_INT, first + i, from.getAtIndex(JAVA_INT, first + i) + i);
            to.set(JAVA_FLOAT, 4L * (COUNT + i), from.getAtIndex(BIG_SHORT, 4 * COUNT + i));
        };
    }

    static IndexKernel byOffset(MemorySegment all, long first, ValueLayout.OfInt layout) {
        return i -> {
            long at = first + 28L * i;
            all.set(layout, at, all.get(JAVA_CHAR_UNALIGNED, at + 7) + (all.get(JAVA_BOOLEAN, at + 3) ? 1 : 0));
            all.set(JAVA_DOUBLE_UNALIGNED, at + 8, all.get(JAVA_LONG_UNALIGNED, at + 17));
        };
    }

    static IndexKernel inBulk(MemorySegment all) {
        return i -> {
            MemorySegment row = all.asSlice(32L * i, 32);
            int[] ints = new int[3];
            MemorySegment.copy(row, JAVA_INT, 4, ints, 0, 3);
            row.asSlice(20).fill((byte) ints[1]);
            MemorySegment.copy(row, 4, row, 0, 12);
            try {
                row.setAtIndex(JAVA_INT, i % 10, (int) row.mismatch(MemorySegment.ofArray(ints)) + ints[2]);
            } catch (IndexOutOfBoundsException e) {
                row.set(JAVA_INT, 0, e.getMessage().endsWith("new length = 4") ? 1 : 2);
            }
        };
    }

    static IndexKernel withItsBuffer(MemorySegment all) {
        ByteBuffer buffer = all.asSlice(4).asByteBuffer();
        return i -> {
            all.setAtIndex(JAVA_INT, 2 * i + 1, i);
            buffer.putInt(8 * i + 4, buffer.getInt(8 * i) + all.get(JAVA_BYTE, 8 * i + 4));
        };
    }

    static MemorySegment noise(MemorySegment blank) {
        byte[] bytes = new byte[(int) blank.byteSize()];
        new Random(1).nextBytes(bytes);
        return blank.copyFrom(MemorySegment.ofArray(bytes));
    }

    static String outcome(Runnable work) {
        try {
            work.run();
            return "returns";
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName();
        }
    }

    static void compare(String name, Supplier<MemorySegment> blank, Function<MemorySegment, IndexKernel> kernel) {
        MemorySegment expected = noise(blank.get());
        MemorySegment found = noise(blank.get());
        IndexKernel loop = kernel.apply(expected);
        String inJava = outcome(() -> java.util.stream.IntStream.range(0, COUNT).forEach(loop::run));
        String launched = outcome(() -> device.forEach(COUNT, kernel.apply(found)));
        // A launch that fails stores nothing, but on the JVM.
        boolean isRight = inJava.equals("returns")
                ? expected.mismatch(found) < 0
                : device.name().equals("jvm") || noise(expected).mismatch(found) < 0;
        System.out.println(name + ": " + launched + " " + (launched.equals(inJava) && isRight));
    }

    static void compareAll(String kind, Supplier<MemorySegment> blank) {
        compare(kind + " by index", blank, all -> byIndex(all, all, 0));
        compare(kind + " by offset", blank, all -> byOffset(all, 4, JAVA_INT));
        compare(kind + " in bulk", blank, Segments::inBulk);
    }

    static void failures(Supplier<MemorySegment> blank) {
        compare("below", blank, all -> byIndex(all, all, -1));
        compare("beyond", blank, all -> byIndex(all, all, BYTES / 4 - 50));
        compare("far beyond", blank, all -> byOffset(all, 1L << 32, JAVA_INT));
        compare("read-only", blank, all -> byIndex(all, all.asReadOnly(), 0));
        compare("misaligned segment", blank, all -> byIndex(all.asSlice(2), all, 0));
        compare("misaligned offset", blank, all -> byOffset(all, 2, JAVA_INT));
        compare("any alignment", blank, all -> byOffset(all.asSlice(1), 2, JAVA_INT.withByteAlignment(1)));
        compare("wider alignment", blank, all -> byOffset(all, 0, JAVA_INT.withByteAlignment(8)));
        compare("null", blank, all -> byOffset(all, 0, null));

        MemorySegment all = blank.get();
        IndexKernel beyond = byIndex(all, all, BYTES / 4);
        try {
            device.forEach(1, beyond);
        } catch (IndexOutOfBoundsException launched) {
            try {
                beyond.run(0);
            } catch (IndexOutOfBoundsException inJava) {
                System.out.println("the same message: " + launched.getMessage().equals(inJava.getMessage()));
            }
        }
    }

    static void arenas(Supplier<MemorySegment> blank) {
        Arena shared = Arena.ofShared();
        MemorySegment segment = shared.allocate(BYTES, 8);
        IndexKernel onBuffer = withItsBuffer(segment);
        for (int repeat = 0; repeat < 3; repeat++) {
            device.forEach(COUNT, byIndex(segment, segment, 0));
        }
        try (Resident kept = device.keep(segment)) {
            device.forEach(COUNT, onBuffer);
            // The JVM has no copy, and guards the memory itself.
            System.out.println("kept open: "
                    + (device.name().equals("jvm") || !outcome(shared::close).equals("returns")));
        }
        System.out.println("kept: " + segment.getAtIndex(JAVA_INT, 2 * COUNT - 1));
        shared.close();
        compare("closed", blank, all -> byIndex(segment, all, 0));
        compare("closed, in bulk", blank, all -> inBulk(segment));
        compare("closed, with its buffer", blank, all -> onBuffer);
        compare("closed, but unused", blank, all -> i -> (i < COUNT ? all : segment).set(JAVA_BYTE, i, (byte) i));

        try (Arena confined = Arena.ofConfined()) {
            compareAll("confined", () -> confined.allocate(BYTES, 8));
            MemorySegment own = confined.allocate(BYTES, 8);
            Supplier<String> elsewhere = () -> CompletableFuture.supplyAsync(
                            () -> outcome(() -> device.forEach(COUNT, byIndex(own, own, 0))))
                    .join();
            System.out.println("another thread: " + elsewhere.get());
            try (Resident kept = device.keep(own)) {
                System.out.println("another thread, kept: " + elsewhere.get());
            }
            System.setProperty("sassafras.strict", "false");
            device.forEach(
                    COUNT,
                    i -> own.setAtIndex(
                            JAVA_INT,
                            i,
                            i % 7 == 0 ? System.getProperty("line.separator").length() : 2));
            System.out.println("handed back: "
                    + Arrays.stream(own.toArray(JAVA_INT)).limit(COUNT).sum());
        }
    }

    /** Another thread tries to close the arena all the while. */
    static void closingMeanwhile() {
        Arena arena = Arena.ofShared();
        MemorySegment ones = arena.allocate(1 << 20).fill((byte) 1);
        Supplier<Long> sum =
                () -> device.reduceLongRangeToLong(ones.byteSize(), 0, i -> ones.get(JAVA_BYTE, i), Long::sum);
        boolean isRight = sum.get() == ones.byteSize();
        CompletableFuture<Void> closing = CompletableFuture.runAsync(() -> {
            while (!outcome(arena::close).equals("returns")) {
                Thread.onSpinWait();
            }
        });
        try {
            while (true) {
                isRight &= sum.get() == ones.byteSize();
            }
        } catch (IllegalStateException closed) {
            closing.join();
        }
        System.out.println("right until it was closed: " + isRight);
    }

    public static void main(String[] args) {

        try (Device opened = Device.open()) {
            device = opened;
            Supplier<MemorySegment> outside = () -> Arena.ofAuto().allocate(BYTES, 8);
            compareAll("native", outside);
            compareAll("of ints", () -> MemorySegment.ofArray(new int[BYTES / 4]));
            compareAll("of a buffer", () -> MemorySegment.ofBuffer(ByteBuffer.allocateDirect(BYTES)));
            compare("of bytes", () -> MemorySegment.ofArray(new byte[BYTES]), all -> byIndex(all, all, 0));
            compare("with its buffer", outside, Segments::withItsBuffer);
            failures(outside);
            arenas(outside);
            closingMeanwhile();
        }
    }
}
