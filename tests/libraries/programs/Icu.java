// Jars: icu4j
import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.Collator;
import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.util.ULocale;
import java.util.List;

/** Normalises and collates text. */
public class Icu {

    public static void main(String[] args) throws Exception {
        List<String> words = List.of("\u00c4rger", "Stra\u00dfe", "\ufb01n", "zebra");
        Normalizer2 normalizer = Normalizer2.getNFKDInstance();
        Collator collator = Collator.getInstance(ULocale.GERMAN).freeze();
        Trial.onDevice("normalise", i -> UCharacter.foldCase(normalizer.normalize(words.get(i % 4) + i), true));
        Trial.onDevice("collate", i -> collator.compare(words.get(i % 4), words.get(i / 4 % 4)));
    }
}
