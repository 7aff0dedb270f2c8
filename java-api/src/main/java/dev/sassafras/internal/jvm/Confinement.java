package dev.sassafras.internal.jvm;

import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.launch.Launch;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;

/** Finds the segments of confined arenas among a launch's objects, since only the launching thread may use those. */
final class Confinement {
    private static final boolean HAS_SEGMENTS = Runtime.version().feature() >= 22;

    /** A search of all objects would cost more than most launches. */
    private static final int NEAR_OBJECTS = 64;

    private Confinement() {}

    static boolean bindsToThisThread(Launch launch) {
        if (!HAS_SEGMENTS) {
            return false;
        }
        List<Object> roots = new ArrayList<>(List.of(launch.kernel()));
        if (launch.items() != null) {
            roots.add(launch.items().list().get(0));
        }
        return Reflected.near(roots, NEAR_OBJECTS).stream().anyMatch(Segments::isConfinedHere);
    }

    private static final class Segments {
        private static final Thread OTHER = new Thread(null, null, "sassafras-never-started", 0, false);
        private static final Class<?> TYPE;
        private static final MethodHandle OF_BUFFER;
        private static final MethodHandle IS_ACCESSIBLE_BY;

        static {
            try {
                MethodHandles.Lookup lookup = MethodHandles.publicLookup();
                TYPE = Class.forName("java.lang.foreign.MemorySegment");
                OF_BUFFER = lookup.findStatic(TYPE, "ofBuffer", MethodType.methodType(TYPE, Buffer.class));
                IS_ACCESSIBLE_BY =
                        lookup.findVirtual(TYPE, "isAccessibleBy", MethodType.methodType(boolean.class, Thread.class));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError("They are public since JDK 22", e);
            }
        }

        static boolean isConfinedHere(Object object) {
            try {
                Object segment =
                        object instanceof Buffer buffer && buffer.isDirect() ? OF_BUFFER.invoke(buffer) : object;
                return TYPE.isInstance(segment)
                        && (boolean) IS_ACCESSIBLE_BY.invoke(segment, Thread.currentThread())
                        && !(boolean) IS_ACCESSIBLE_BY.invoke(segment, OTHER);
            } catch (Throwable e) {
                throw Throwables.rethrow(e);
            }
        }
    }
}
