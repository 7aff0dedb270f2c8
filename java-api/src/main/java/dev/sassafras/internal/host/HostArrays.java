package dev.sassafras.internal.host;

import dev.sassafras.internal.jni.DeviceStream;
import java.lang.reflect.Array;

/** Treats an array of primitives and a {@link NativeMemory} alike. A device's address is always that of element 0. */
public final class HostArrays {
    /** The bridge counts a transfer's elements in an int. */
    private static final int MOST_AT_ONCE = 1 << 30;

    private HostArrays() {}

    /** The class that a device takes an object to have. */
    public static Class<?> classOf(Object object) {
        return object instanceof NativeMemory ? byte[].class : object.getClass();
    }

    /** It takes an array of references too. */
    public static long length(Object array) {
        return array instanceof NativeMemory memory ? memory.bytes : Array.getLength(array);
    }

    /** The base by which {@link Raw} finds the elements. It takes any object. */
    public static Object base(Object array) {
        return array instanceof NativeMemory ? null : array;
    }

    /** The offset of element 0 from that base, given what it is in an array of the class. */
    public static long start(Object array, long inArray) {
        return array instanceof NativeMemory memory ? memory.address : inArray;
    }

    /** See {@link DeviceStream#uploadArray}. */
    public static void upload(DeviceStream stream, long target, Object array, long first, long end) {
        if (!(array instanceof NativeMemory memory)) {
            stream.uploadArray(target, array, (int) first, (int) (end - first));
            return;
        }
        for (long at = first; at < end; at += MOST_AT_ONCE) {
            stream.uploadMemory(target + at, memory.address + at, piece(at, end));
        }
    }

    public static void download(DeviceStream stream, Object array, long source, long first, long end) {
        if (!(array instanceof NativeMemory memory)) {
            stream.downloadArray(array, source, (int) first, (int) (end - first));
            return;
        }
        for (long at = first; at < end; at += MOST_AT_ONCE) {
            stream.downloadMemory(memory.address + at, source + at, piece(at, end));
        }
    }

    /**
     * See {@link DeviceStream#writeBackArray}.
     *
     * @param grain for native memory, a width of which the kernel has stored only whole and aligned words
     */
    public static long writeBack(
            DeviceStream stream, Object array, long source, long snapshot, long first, long end, int grain) {
        if (!(array instanceof NativeMemory memory)) {
            return stream.writeBackArray(array, source, snapshot, (int) first, (int) (end - first));
        }
        int width = (int) Long.lowestOneBit(grain | first | end | memory.address);
        long bytes = 0;
        for (long at = first; at < end; at += MOST_AT_ONCE) {
            bytes += stream.writeBackMemory(
                    memory.address + at, source + at, snapshot + at, width, piece(at, end) / width);
        }
        return bytes;
    }

    /** See {@link DeviceStream#storeChanges}. */
    public static void storeChanges(Object array, long source, long snapshot, long first, int count) {
        if (array instanceof NativeMemory memory) {
            DeviceStream.storeChangedMemory(memory.address + first, source + first, snapshot + first, count);
        } else {
            DeviceStream.storeChanges(array, source, snapshot, (int) first, count);
        }
    }

    private static int piece(long at, long end) {
        return (int) Math.min(MOST_AT_ONCE, end - at);
    }
}
