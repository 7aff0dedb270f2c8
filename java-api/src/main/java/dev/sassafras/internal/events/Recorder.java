package dev.sassafras.internal.events;

import dev.sassafras.internal.Measurements;
import java.util.Locale;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** The events themselves. None is allocated unless a recording wants it. */
final class Recorder {
    private static final EventType LAUNCH = EventType.getEventType(LaunchEvent.class);
    private static final EventType PHASE = EventType.getEventType(PhaseEvent.class);

    @Name("dev.sassafras.Launch")
    @Label("Launch")
    @Category("Sassafras")
    @Description("One launch of a compiled kernel")
    static final class LaunchEvent extends Event {
        @Label("Device")
        String device;

        @Label("Kernel")
        String kernel;

        @Label("Indices")
        int indices;

        @Label("Failed")
        boolean failed;

        @Label("Prepare Time")
        @Timespan
        long prepareTime;

        @Label("Upload Time")
        @Timespan
        long uploadTime;

        @Label("Kernel Time")
        @Timespan
        long kernelTime;

        @Label("Download Time")
        @Timespan
        long downloadTime;

        @Label("Bytes Uploaded")
        @DataAmount
        long bytesUploaded;

        @Label("Bytes Downloaded")
        @DataAmount
        long bytesDownloaded;
    }

    @Name("dev.sassafras.Phase")
    @Label("Launch Phase")
    @Category("Sassafras")
    @Description("What the launching thread does or waits for: prepare, upload, kernel or download")
    @StackTrace(false)
    static final class PhaseEvent extends Event {
        @Label("Phase")
        String phase;

        @Label("Kernel")
        String kernel;
    }

    @Name("dev.sassafras.Compilation")
    @Label("Compilation")
    @Category("Sassafras")
    @Description("A kernel is compiled at launch")
    static final class CompilationEvent extends Event {
        @Label("Kernel")
        String kernel;
    }

    private Recorder() {}

    static Object beginLaunch() {
        return LAUNCH.isEnabled() ? begun(new LaunchEvent()) : null;
    }

    static void endLaunch(Object begun, String device, String kernel, int indices, Measurements figures) {
        LaunchEvent event = (LaunchEvent) begun;
        event.device = device;
        event.kernel = kernel;
        event.indices = indices;
        event.failed = figures == null;
        if (figures != null) {
            event.prepareTime = figures.prepareTime().toNanos();
            event.uploadTime = figures.uploadTime().toNanos();
            event.kernelTime = figures.kernelTime().toNanos();
            event.downloadTime = figures.downloadTime().toNanos();
            event.bytesUploaded = figures.bytesUploaded();
            event.bytesDownloaded = figures.bytesDownloaded();
        }
        event.commit();
    }

    static Object nextPhase(Object current, Events.Phase next, String kernel) {
        if (current != null) {
            ((PhaseEvent) current).commit();
        }
        if (next == null || !PHASE.isEnabled()) {
            return null;
        }
        PhaseEvent event = new PhaseEvent();
        event.phase = next.name().toLowerCase(Locale.ROOT);
        event.kernel = kernel;
        return begun(event);
    }

    static Object beginCompilation() {
        return begun(new CompilationEvent());
    }

    static void endCompilation(Object begun, String kernel) {
        CompilationEvent event = (CompilationEvent) begun;
        event.kernel = kernel;
        event.commit();
    }

    private static Event begun(Event event) {
        event.begin();
        return event;
    }
}
