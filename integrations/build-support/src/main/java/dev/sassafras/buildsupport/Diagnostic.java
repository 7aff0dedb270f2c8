package dev.sassafras.buildsupport;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * One message of the compiler.
 *
 * @param severity {@code error}, {@code warning} or {@code note}
 * @param message what is wrong
 * @param file the source file, relative to a source root; or null
 * @param line the line in it, or null
 * @param rendered the severity, the message, the call path and the remedy
 */
public record Diagnostic(String severity, String message, String file, Integer line, String rendered) {
    private static final Gson GSON = new Gson();

    static Diagnostic plain(String severity, String message) {
        return new Diagnostic(severity, message, null, null, message);
    }

    /** A crash is reported in plain text, even by a compiler that was asked for JSON. */
    static Diagnostic parse(String line) {
        try {
            return line.startsWith("{") ? GSON.fromJson(line, Diagnostic.class) : plain("error", line);
        } catch (JsonParseException cutShort) {
            return plain("error", line);
        }
    }

    /** The message, with the call path and the remedy on further lines. */
    public String text() {
        return rendered.replaceFirst("^" + severity + ": ", "").stripTrailing();
    }

    /** The file in the first root that has it, or else as the compiler names it; null if it names none. */
    public String sourceIn(List<Path> roots) {
        if (file == null) {
            return null;
        }
        return roots.stream()
                .map(root -> root.resolve(file))
                .filter(Files::isRegularFile)
                .map(Path::toString)
                .findFirst()
                .orElse(file);
    }
}
