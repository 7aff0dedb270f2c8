package dev.sassafras.tests.command;

import dev.sassafras.tests.Project;
import java.nio.file.Path;

/** Small programs for the tests of the command. */
final class Apps {
    private Apps() {}

    /** A class {@code App} whose members start on line 2, and whose {@code main} runs {@code launch(Device)}. */
    static String source(String members) {
        return "import dev.sassafras.*; public class App {\n" + members + """
                public static void main(String[] args) throws Exception {
                    try (Device device = Device.open()) {
                        launch(device);
                    } catch (DeviceException e) {
                        System.out.println("refused: " + e.getMessage());
                    }
                }
                }
                """;
    }

    static Project classes(Path folder, String members) {
        return new Project(folder).source("App", source(members)).javac();
    }
}
