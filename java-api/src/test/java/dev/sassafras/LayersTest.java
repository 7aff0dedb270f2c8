package dev.sassafras;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The run time's packages depend one way. */
class LayersTest {
    /** Each may use only those before it. ARCHITECTURE.md says what each is for. */
    private static final List<String> LAYERS = Stream.of(
                    ".internal.context",
                    "",
                    ".internal",
                    ".internal.jni",
                    ".internal.host",
                    ".spi",
                    ".internal.fused",
                    ".internal.events",
                    ".internal.footprint",
                    ".internal.launch",
                    ".internal.backend",
                    ".internal.jvm",
                    ".internal.link",
                    ".internal.types",
                    ".internal.resident",
                    ".internal.walk",
                    ".internal.stage",
                    ".internal.commit",
                    ".internal.columns",
                    ".internal.kept",
                    ".internal.compiled",
                    ".internal.group",
                    ".internal.stream",
                    ".internal.device")
            .map("dev.sassafras"::concat)
            .toList();

    private static final List<Use> USES = new ArrayList<>();

    /** One class names another, of another package. */
    private record Use(String user, String used) {}

    @BeforeAll
    static void askJdeps() throws URISyntaxException {
        Path classes = Path.of(
                Device.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text, true);
        ToolProvider jdeps = ToolProvider.findFirst("jdeps").orElseThrow();
        int status = jdeps.run(out, out, "-verbose:class", "-include", "(?!.*Test).*", classes.toString());
        assertEquals(0, status, text::toString);
        for (String line : text.toString().lines().toList()) {
            String[] words = line.strip().split("\\s+");
            if (words[0].startsWith("dev.sassafras.") && words[2].startsWith("dev.sassafras.")) {
                USES.add(new Use(words[0], words[2]));
            }
        }
    }

    @Test
    void everyPackageIsALayer() {
        Set<String> packages = USES.stream()
                .flatMap(use -> Stream.of(packageOf(use.user), packageOf(use.used)))
                .collect(Collectors.toCollection(TreeSet::new));
        assertEquals(new TreeSet<>(LAYERS), packages);
    }

    @Test
    void noPackageUsesALaterOne() {
        assertEquals(List.of(), usesAgainst(LAYERS));
    }

    @Test
    void anotherOrderIsNoticed() {
        List<String> reversed = new ArrayList<>(LAYERS);
        Collections.reverse(reversed);
        assertEquals(
                USES.size(), usesAgainst(reversed).size() + usesAgainst(LAYERS).size());
    }

    private static List<Use> usesAgainst(List<String> order) {
        return USES.stream()
                .filter(use -> order.indexOf(packageOf(use.user)) < order.indexOf(packageOf(use.used)))
                .toList();
    }

    private static String packageOf(String className) {
        return className.substring(0, className.lastIndexOf('.'));
    }
}
