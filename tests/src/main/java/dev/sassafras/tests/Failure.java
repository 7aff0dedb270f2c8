package dev.sassafras.tests;

import java.util.Arrays;

/** An exception that left a launch, and the line of the program's own source that it came from. */
public record Failure(Throwable thrown, String line) {
    public static Failure of(Throwable thrown) {
        return new Failure(
                thrown,
                Arrays.stream(thrown.getStackTrace())
                        .filter(frame -> !frame.getClassName().matches("(java|jdk|sun)\\..*"))
                        .map(Failure::describe)
                        .findFirst()
                        .orElse("no frame"));
    }

    public static String describe(StackTraceElement frame) {
        return frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                + frame.getLineNumber() + ")";
    }
}
