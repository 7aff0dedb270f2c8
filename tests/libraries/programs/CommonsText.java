// Jars: commons-text commons-lang3
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.StringSubstitutor;
import org.apache.commons.text.WordUtils;
import org.apache.commons.text.similarity.JaroWinklerSimilarity;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Distances between strings, escapes and templates. */
public class CommonsText {

    public static void main(String[] args) throws Exception {
        List<String> words = List.of("kitten & <cat>", "sitting \"down\"", "caf\u00e9 au lait");
        JaroWinklerSimilarity similarity = new JaroWinklerSimilarity();
        Trial.onDevice(
                "distances",
                i -> LevenshteinDistance.getDefaultInstance().apply(words.get(i % 3), "kitchen" + i)
                        + similarity.apply(words.get(i % 3), "sit" + i));
        Trial.onDevice(
                "templates",
                i -> StringEscapeUtils.escapeHtml4(
                        new StringSubstitutor(Map.of("word", WordUtils.capitalizeFully(words.get(i % 3)), "n", i))
                                .replace("${n}: ${word} ${other:-none}")));
    }
}
