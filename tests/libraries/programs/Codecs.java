// Jars: commons-codec
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.commons.codec.binary.Base32;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.codec.language.DoubleMetaphone;
import org.apache.commons.codec.language.Soundex;

/** Phonetic codes, encodings and hashes of names. */
public class Codecs {
    static String encodings(String name) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        return new Base32().encodeToString(bytes) + " " + Hex.encodeHexString(bytes) + " "
                + MurmurHash3.hash32x86(bytes);
    }

    public static void main(String[] args) {
        List<String> names = List.of("Ashcraft", "Tymczak", "van der Berg", "Schneider", "");
        Trial.onDevice(
                "phonetic",
                i -> new Soundex().soundex(names.get(i % 5)) + new DoubleMetaphone().encode(names.get(i % 5)));
        Trial.onDevice("encodings", i -> encodings(names.get(i % 5)));
    }
}
