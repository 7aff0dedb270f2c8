package dev.sassafras.internal.jni;

import java.util.List;

/** What turns a site and a call path into a stack trace. */
public record Traces(List<Frame> frames, List<Site> sites, List<Callers> functions) {

    /**
     * A place in the source.
     *
     * @param file may be null
     * @param line may be {@link Image#NONE}
     * @param caller the frame that it was inlined into, or {@link Image#NONE}
     */
    public record Frame(String className, String method, String file, int line, int caller) {}

    /**
     * A place that fails, makes an exception or calls.
     *
     * @param frame the innermost frame; {@link Image#NONE} in code that the compiler supplied
     */
    public record Site(int frame, int function) {}

    /** The sites that call a function, and how many bits of a path choose among them. */
    public record Callers(int bits, int[] callers) {}
}
