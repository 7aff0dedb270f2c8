package dev.sassafras.tests.command;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of {@code docs/supported.md} do what their tables say. */
class SupportedTest {
    private static final String IMPORTS = Stream.of(
                    "math",
                    "nio.charset",
                    "time",
                    "util",
                    "util.concurrent",
                    "util.concurrent.atomic",
                    "util.function",
                    "util.stream")
            .collect(Collectors.joining(".*; import java.", "import java.", ".*; "));

    private record Row(String says, String example) {}

    @TempDir
    Path folder;

    @Test
    void whatWorksGivesTheJvmsAnswer() throws IOException {
        List<Row> rows = table("What works");
        Project project = program(rows);
        assertEquals(
                project.compile().run("jvm", "App").output(),
                project.run("cpu", "App").output());
    }

    @Test
    void eachBuildErrorIsOneWithAPathAndARemedy() throws IOException {
        List<Row> rows = table("What is a build error");
        Completed compiled = program(rows).tryCompile();
        assertEquals(1, compiled.status(), compiled::toString);
        List<String> errors = List.of(compiled.err().split("(?m)^(?=error)"));
        for (int k = 0; k < rows.size(); k++) {
            String frame = "(App.java:" + (k + 3) + ")";
            List<String> own =
                    errors.stream().filter(error -> error.contains(frame)).toList();
            assertEquals(1, own.size(), rows.get(k) + " in " + compiled.err());
            assertMentions(own.get(0), "cannot run on a device", rows.get(k).says, "help: ");
        }
    }

    @Test
    void eachFailureOfALaunchNamesItsCause() throws IOException {
        List<Row> rows = table("What is handed back for some values");
        Project project = program(rows);
        List<String> messages =
                project.compile().run("cpu", "App").output().lines().toList();
        for (int k = 0; k < rows.size(); k++) {
            assertMentions(messages.get(k), "cannot run on a device", rows.get(k).says);
        }
    }

    /** Each row's example is a kernel, the first on line 3. The program prints a line for each. */
    private Project program(List<Row> rows) {
        StringBuilder members = new StringBuilder("static void launch(Device device) {\n");
        rows.forEach(row -> members.append("show(device, i -> " + row.example + ");\n"));
        members.append("""
                }
                static native float sense();
                static void show(Device device, IndexFunction<Object> example) {
                    try {
                        System.out.println(device.map(4, example));
                    } catch (DeviceException e) {
                        System.out.println(e.getMessage());
                    }
                }
                """);
        return new Project(folder)
                .source("App", IMPORTS + Apps.source(members.toString()))
                .javac();
    }

    private static List<Row> table(String heading) throws IOException {
        List<Row> rows = Files.readAllLines(Path.of("../docs/supported.md")).stream()
                .dropWhile(line -> !line.equals("## " + heading))
                .skip(1)
                .takeWhile(line -> !line.startsWith("#"))
                .filter(line -> line.startsWith("|"))
                .skip(2)
                .map(line -> line.split("\\|"))
                .map(cells -> new Row(cells[2].strip(), cells[3].replace("`", "")))
                .toList();
        assertFalse(rows.isEmpty(), heading);
        return rows;
    }
}
