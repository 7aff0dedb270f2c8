// Jars: commonmark
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** Renders Markdown as HTML. */
public class Markdown {

    public static void main(String[] args) throws Exception {
        Parser parser = Parser.builder().build();
        HtmlRenderer renderer = HtmlRenderer.builder().build();
        Trial.onDevice(
                "render", i -> renderer.render(parser.parse("# Row " + i + "\n\n- *one* and [two](/" + i + ")\n")));
    }
}
