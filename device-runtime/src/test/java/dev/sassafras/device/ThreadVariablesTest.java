package dev.sassafras.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ThreadVariablesTest {
    private static final Pattern DECLARATION = Pattern.compile("@ThreadVariable\\((\\d+)\\)[^(]* (\\w+)\\(");

    @Test
    void noTwoVariablesHaveOneNumber() throws IOException {
        Map<String, String> names = new HashMap<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                for (Matcher found = DECLARATION.matcher(Files.readString(file)); found.find(); ) {
                    String name = file.getFileName() + " " + found.group(2);
                    assertEquals(names.computeIfAbsent(found.group(1), number -> name), name);
                }
            }
        }
        assertFalse(names.isEmpty());
    }
}
