// Jars: commons-validator
import java.util.List;
import org.apache.commons.validator.routines.EmailValidator;
import org.apache.commons.validator.routines.IBANValidator;
import org.apache.commons.validator.routines.UrlValidator;

/** Checks addresses and account numbers. */
public class CommonsValidator {

    public static void main(String[] args) throws Exception {
        Trial.onDevice(
                "checks",
                i -> List.of(
                        EmailValidator.getInstance().isValid("user" + i + (i % 2 == 0 ? "@example.com" : "@@")),
                        UrlValidator.getInstance().isValid("https://example.org:" + i * 200 + "/a?b=c"),
                        IBANValidator.getInstance().isValid("GB" + i % 100 + "NWBK60161331926819")));
    }
}
