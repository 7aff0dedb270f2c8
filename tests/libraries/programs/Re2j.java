// Jars: re2j
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;

/** A pattern of the host's, whose matchers share a pool, and one that each index compiles. */
public class Re2j {

    public static void main(String[] args) throws Exception {
        Pattern address = Pattern.compile("(\\w+)@(\\w+)\\.com");
        Trial.onDevice("shared", i -> {
            Matcher matcher = address.matcher("to user" + i + "@example.com today");
            return matcher.find() ? matcher.group(1) : "";
        });
        Trial.onDevice(
                "compiled",
                i -> Pattern.compile("[0-" + i % 10 + "]+")
                        .matcher("a" + i * 37)
                        .replaceAll("#"));
    }
}
