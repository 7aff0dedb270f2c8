// Jars: jsoup
import org.jsoup.Jsoup;

/** Parses a page, and selects from it. */
public class Html {

    public static void main(String[] args) throws Exception {
        Trial.anywhere(
                "select",
                i -> Jsoup.parse("<p class=a>Row <b>" + i + "</b> &amp; more<p>other")
                        .select("p.a")
                        .text());
    }
}
