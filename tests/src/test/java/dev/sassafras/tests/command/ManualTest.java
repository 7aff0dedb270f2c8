package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.JAR;
import static dev.sassafras.tests.Texts.assertMentions;
import static java.util.Map.entry;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.trifort.rootbeer.runtime.Rootbeer;

/** The manual's snippets pass javac, and their kernels the compiler. */
class ManualTest {
    private static final String AXPY = "int n; float a; float[] x, y;";
    private static final String PRICING = AXPY + """
            record Trade(double size) {}
            record Quote(double price) {}
            record Pricer(double rate) { Quote quote(Trade trade) { return new Quote(rate * trade.size); } }
            List<Trade> trades; Pricer pricer;
            static void search(int i) {}
            """;
    /** What each page takes for granted, beside a device named {@code gpu}. */
    private static final Map<String, String> GIVEN = Map.ofEntries(
            entry("README", PRICING),
            entry("docs/api", PRICING),
            entry("docs/kernels", "int n; int[] ages;"),
            entry("docs/devices", "int n; int[] out; static int search(int i) { return i; }"),
            entry("docs/threads", "int n;"),
            entry("docs/profiling", AXPY),
            entry("docs/grid", "int n; float[] values;"),
            entry("docs/reductions", AXPY + """
                    record Bid(int price) { static Bid better(Bid a, Bid b) { return a == null || b != null && b.price > a.price ? b : a; } }
                    List<Bid> bids; List<String> words; int[] lengths;
                    """),
            entry("docs/streams", AXPY + """
                    record Sale(String region, int units, long price) {}
                    static final Comparator<Sale> byPrice = Comparator.comparingLong(Sale::price);
                    List<Sale> sales; int[] values;
                    """),
            entry("docs/resident", """
                    int n, steps, width, height; float[] grid, next; double[] v; PointKernel renderer;
                    static void step(Device gpu, float[] grid, float[] next) {}
                    """),
            entry("docs/buffers", AXPY + "FileChannel channel; ByteBuffer all;"),
            entry("docs/half", AXPY),
            entry(
                    "docs/recordings",
                    "int n; float[] x, v; static float force(float x, float time) { return time - x; }"),
            entry(
                    "docs/lending",
                    "int n; float[] a, b, c; static native void sgemm(long stream, int n, long a, long b, long c);"),
            entry("docs/tasks", """
                    interface Step { void run(TaskQueue<Step> queue); }
                    record Merge(int[] values, int from, int middle, int to) implements Step { public void run(TaskQueue<Step> queue) {} }
                    static class Request { String url, page; void run(TaskQueue<Request> queue) {} }
                    int n; int[] values; List<Request> requests;
                    static native String fetch(String url);
                    """),
            entry("docs/rootbeer", AXPY + "List<org.trifort.rootbeer.runtime.Kernel> jobs;"));

    private static final String IMPORTS =
            "import dev.sassafras.*; import java.nio.*; import java.nio.channels.*; import java.time.*; import java.util.*; import java.util.stream.*;"
                    + " import java.util.concurrent.*; import java.util.concurrent.atomic.*; import org.trifort.rootbeer.runtime.Rootbeer;";
    private static final Pattern SNIPPET = Pattern.compile("(?ms)^```java\n(.*?)^```");
    /** A snippet is statements, then declarations. */
    private static final Pattern DECLARATION = Pattern.compile("(?m)^(?=@|(record|class|interface|static) )|\\z");

    @Test
    void snippetsCompile(@TempDir Path folder) throws IOException {
        Project project = new Project(folder).library(Project.location(Rootbeer.class));
        List<String> classes = new ArrayList<>();
        for (Map.Entry<String, String> page : GIVEN.entrySet()) {
            String name = page.getKey().replaceAll("\\W", "_");
            List<String> snippets = SNIPPET.matcher(Files.readString(Path.of("..", page.getKey() + ".md")))
                    .results()
                    .map(match -> match.group(1))
                    .toList();
            assertFalse(snippets.isEmpty(), name);
            StringBuilder members = new StringBuilder("Device gpu;" + page.getValue());
            for (int i = 0; i < snippets.size(); i++) {
                int end = DECLARATION
                        .matcher(snippets.get(i))
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .start();
                members.append("\nvoid snippet" + i + "() throws Exception {\n"
                        + snippets.get(i).substring(0, end));
                members.append("}\n" + snippets.get(i).substring(end));
            }
            project.source(name, IMPORTS + "class " + name + " {" + members + "}");
            classes.add(name + ".");
        }
        assertMentions(project.javac().compile().sassafras("inspect", JAR).output(), classes.toArray(String[]::new));
    }
}
