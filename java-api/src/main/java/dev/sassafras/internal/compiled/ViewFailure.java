package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.Sessions;
import dev.sassafras.internal.host.View;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.Traces;
import dev.sassafras.internal.walk.HostGraph;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A failed check in one of the compiler's accessors for buffers and segments. The device reports it as an array's, and its
 * frame says what it was.
 *
 * @param width that of the number which was to be got or put
 */
record ViewFailure(boolean isOfSegment, String check, int width, int kind, long a, long b) {
    private static final String ACCESSORS = "dev.sassafras.device.jdk.Memory";

    /** Returns null for any other failure. */
    static ViewFailure in(Outcome outcome, LoadedKernel kernel, int variant) {
        int kind = outcome.getInt(Abi.LAUNCH_FAILURE_KIND);
        if (kind != Abi.FAILURE_BOUNDS && kind < Abi.FAILURE_SEGMENT) {
            return null;
        }
        Traces traces = kernel.linked.traces(variant);
        int frame = traces.sites().get(outcome.getInt(Abi.LAUNCH_FAILURE_SITE)).frame();
        if (frame == Image.NONE || !traces.frames().get(frame).className().equals(ACCESSORS)) {
            return null;
        }
        String[] words = traces.frames().get(frame).method().split(" ");
        return new ViewFailure(
                words[0].equals("segment"),
                words[1],
                DeclaredField.width(words[2]),
                kind,
                outcome.getLong(Abi.LAUNCH_FAILURE_A),
                outcome.getLong(Abi.LAUNCH_FAILURE_B));
    }

    /** Whether the JVM may well go on: the device counts whole elements in an int, and the program did not. */
    boolean isOverflow() {
        int wrapped = (int) a * width;
        return check.equals("quotient") && wrapped >= 0 && wrapped / width < b
                || isOfSegment && kind == Abi.FAILURE_BOUNDS && a == Integer.MAX_VALUE && b == a;
    }

    RuntimeException toException(HostGraph graph, Arrivals arrivals) {
        if (isOverflow()) {
            return new DeviceException(
                    "An index into a buffer or a segment has reached the limit of an int, which a device"
                            + " cannot follow. Mask a product that is meant to wrap, or count in a long");
        }
        return switch (check) {
            case "open" -> Sessions.exception((int) a);
            case "layout" -> new IllegalArgumentException("Layout alignment greater than its size");
            case "aligned" ->
                new IllegalArgumentException("The segment is incompatible with alignment constraint " + (a + 1));
            case "offset" -> atOffset(arrivals.complete(a));
            case "writable" ->
                isOfSegment
                        ? View.objection(
                                segments(graph)
                                        .filter(each -> View.of(each).isReadOnly())
                                        .findAny()
                                        .orElseThrow(),
                                0,
                                0,
                                false)
                        : new ReadOnlyBufferException();
            default -> isOfSegment ? outOfSegment(graph) : outOfBuffer();
        };
    }

    private RuntimeException atOffset(Object segment) {
        RuntimeException objection = View.objection(segment, b, width, true);
        return objection != null
                ? objection
                : new IllegalArgumentException("Target offset " + b + " is incompatible with alignment constraint "
                        + (1 << kind - Abi.FAILURE_SEGMENT) + " for segment " + segment);
    }

    /** The JDK's message names the segment, of which only the length is known. */
    private RuntimeException outOfSegment(HostGraph graph) {
        List<Object> suspects =
                segments(graph).filter(each -> View.of(each).count(width) == b).toList();
        if (suspects.stream().map(Object::toString).distinct().count() == 1) {
            return View.objection(suspects.get(0), a * width, width, true);
        }
        return new IndexOutOfBoundsException("Out of bound access on a segment of " + b + " elements; new offset = "
                + a * width + "; new length = " + width);
    }

    /** Only some releases give a message. */
    private RuntimeException outOfBuffer() {
        try {
            throw new AssertionError(ByteBuffer.allocate(0).get(0));
        } catch (IndexOutOfBoundsException sample) {
            return sample.getMessage() == null || !check.equals("index")
                    ? new IndexOutOfBoundsException()
                    : new IndexOutOfBoundsException("Index " + a + " out of bounds for length " + b);
        }
    }

    private static Stream<Object> segments(HostGraph graph) {
        Stream<Object> kept =
                graph.reach == null ? Stream.of() : graph.reach.objects.stream().map(object -> object.host);
        return Stream.concat(graph.views.objects().stream(), kept.filter(View::isView))
                .filter(view -> View.of(view).isSegment());
    }
}
