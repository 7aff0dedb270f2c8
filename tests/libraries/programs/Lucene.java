// Jars: lucene-core lucene-analysis-common
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Splits and stems text. */
public class Lucene {

    public static void main(String[] args) throws Exception {
        Analyzer analyzer = new EnglishAnalyzer();
        Trial.anywhere("analyser", i -> {
            List<String> terms = new ArrayList<>();
            try (TokenStream stream = analyzer.tokenStream("body", "The " + i + " runners were running quickly")) {
                CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
                stream.reset();
                while (stream.incrementToken()) {
                    terms.add(term.toString());
                }
                stream.end();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return terms;
        });
    }
}
