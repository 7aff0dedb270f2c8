package dev.sassafras.internal.commit;

import dev.sassafras.Device;
import dev.sassafras.internal.Deputy;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.Traces;
import dev.sassafras.internal.link.LinkedKernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the stack traces of one launch's exceptions: the kernel's frames, then those of the calling thread. */
public final class StackTraces {
    /** HotSpot's own default. */
    private static final int MAX_FRAMES = 1024;

    private static final String DEVICE_RUNTIME = "dev.sassafras.device.";
    private static final String IMPLEMENTATION = "dev.sassafras.internal.device.";

    private final LinkedKernel kernel;
    private final Map<Key, StackTraceElement[]> known = new HashMap<>();
    private List<StackTraceElement> callerFrames;

    private record Key(Class<?> thrown, int variant, int site, long path) {}

    StackTraces(LinkedKernel kernel) {
        this.kernel = kernel;
    }

    /** Equal traces share one array, which a {@code Throwable} never changes or gives out. */
    public StackTraceElement[] of(Class<?> thrown, int variant, int site, long path) {
        Key key = new Key(thrown, variant, site, path);
        StackTraceElement[] trace = known.get(key);
        if (trace == null) {
            List<StackTraceElement> frames = decode(kernel.traces(variant), site, path);
            dropOwnFrames(frames, thrown, "fillInStackTrace");
            dropOwnFrames(frames, thrown, "<init>");
            frames.addAll(callerFrames());
            trace = frames.toArray(new StackTraceElement[0]);
            known.put(key, trace);
        }
        return trace;
    }

    /** Names a site with those of its callers that are certain, up to the program's own. For -1, returns "". */
    public static String describe(Traces traces, int site) {
        List<String> places = new ArrayList<>();
        for (StackTraceElement frame : site < 0 ? List.<StackTraceElement>of() : decode(traces, site, 0, 0)) {
            places.add(frame.toString());
            if (!frame.getClassName().matches("(java|jdk|sun)\\..*")) {
                break;
            }
        }
        return String.join(", called from ", places);
    }

    static List<StackTraceElement> decode(Traces traces, int firstSite, long wholePath) {
        return decode(traces, firstSite, wholePath, Long.SIZE);
    }

    /** With no bits of a path, it goes on through functions that have but one caller. */
    private static List<StackTraceElement> decode(Traces traces, int firstSite, long wholePath, int pathBits) {
        List<StackTraceElement> frames = new ArrayList<>();
        Traces.Site site = traces.sites().get(firstSite);
        long path = wholePath;
        int bitsLeft = pathBits;
        for (int calls = 0; calls < MAX_FRAMES; calls++) {
            for (int index = site.frame(); index != Image.NONE; ) {
                Traces.Frame frame = traces.frames().get(index);
                if (!frame.className().startsWith(DEVICE_RUNTIME)
                        && !frame.className().contains("$$Lambda")) {
                    frames.add(new StackTraceElement(frame.className(), frame.method(), frame.file(), frame.line()));
                }
                index = frame.caller();
            }
            Traces.Callers callers = traces.functions().get(site.function());
            int caller = (int) (path & ((1L << callers.bits()) - 1));
            if (callers.bits() > bitsLeft || caller >= callers.callers().length) {
                break;
            }
            site = traces.sites().get(callers.callers()[caller]);
            path >>>= callers.bits();
            bitsLeft -= callers.bits();
        }
        return frames;
    }

    /** The JVM starts a trace where the exception was asked for, not inside its own constructors. */
    private static void dropOwnFrames(List<StackTraceElement> frames, Class<?> thrown, String method) {
        while (!frames.isEmpty()
                && frames.get(0).getMethodName().equals(method)
                && isOrExtends(thrown, frames.get(0).getClassName())) {
            frames.remove(0);
        }
    }

    private static boolean isOrExtends(Class<?> type, String name) {
        return type != null && (type.getName().equals(name) || isOrExtends(type.getSuperclass(), name));
    }

    /** From the method of {@link Device} that was called, outwards. That frame has the name that the program knows. */
    private List<StackTraceElement> callerFrames() {
        if (callerFrames == null) {
            StackTraceElement[] all = Deputy.launchingStack();
            int first = 0;
            while (first < all.length && !isDevice(all[first])) {
                first++;
            }
            while (first + 1 < all.length && isDevice(all[first + 1])) {
                first++;
            }
            if (first < all.length) {
                all[first] =
                        new StackTraceElement(Device.class.getName(), all[first].getMethodName(), "Device.java", -1);
            }
            callerFrames = Arrays.asList(all).subList(first, all.length);
        }
        return callerFrames;
    }

    private static boolean isDevice(StackTraceElement frame) {
        return frame.getClassName().startsWith(IMPLEMENTATION);
    }
}
