package dev.sassafras.tests.generator;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Runs javac in this JVM, where it is soon several times as fast as in one of its own. */
final class Javac {
    private static final ToolProvider TOOL = ToolProvider.findFirst("javac").orElseThrow();

    private Javac() {}

    static void compile(List<Path> sources, String classPath, Path classes) {
        List<String> options = List.of("-g", "-proc:none", "-nowarn", "-cp", classPath, "-d", classes.toString());
        String[] arguments = Stream.concat(options.stream(), sources.stream().map(Path::toString))
                .toArray(String[]::new);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        PrintStream printer = new PrintStream(output, true);
        if (TOOL.run(printer, printer, arguments) != 0) {
            throw new AssertionError("A generated program is not valid Java:\n" + output);
        }
    }
}
