package dev.sassafras.internal.events;

import dev.sassafras.internal.Measurements;
import jdk.jfr.FlightRecorder;

/**
 * Records events if the flight recorder is on. Until it has been started, each call is one test of a flag, and no event
 * class is loaded. An event under way is an {@code Object}, or null, so that a runtime without the recorder's module
 * can load the callers.
 */
public final class Events {
    private static final boolean HAS_RECORDER =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    /** The parts of a launch. */
    public enum Phase {
        PREPARE,
        UPLOAD,
        KERNEL,
        DOWNLOAD
    }

    private Events() {}

    public static Object beginLaunch() {
        return mayRecord() ? Recorder.beginLaunch() : null;
    }

    /** The measurements are null if the launch failed. */
    public static void endLaunch(Object event, String device, String kernel, int indices, Measurements figures) {
        if (event != null) {
            Recorder.endLaunch(event, device, kernel, indices, figures);
        }
    }

    /** Ends a phase, if there is one, and begins the next, unless that is null. */
    public static Object nextPhase(Object event, Phase next, String kernel) {
        return mayRecord() ? Recorder.nextPhase(event, next, kernel) : null;
    }

    public static Object beginCompilation() {
        return mayRecord() ? Recorder.beginCompilation() : null;
    }

    public static void endCompilation(Object event, String kernel) {
        if (event != null) {
            Recorder.endCompilation(event, kernel);
        }
    }

    private static boolean mayRecord() {
        return HAS_RECORDER && FlightRecorder.isInitialized();
    }
}
