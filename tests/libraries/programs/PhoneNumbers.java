// Jars: libphonenumber
import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;

/** Parses, checks and formats numbers. The metadata and its patterns are loaded when first needed. */
public class PhoneNumbers {

    public static void main(String[] args) throws Exception {
        PhoneNumberUtil phones = PhoneNumberUtil.getInstance();
        Trial.onDevice("numbers", i -> {
            try {
                var number = phones.parse(i % 50 == 49 ? "none" : "020 7946 " + (1000 + i), "GB");
                return phones.isValidNumber(number)
                        + phones.format(number, PhoneNumberUtil.PhoneNumberFormat.INTERNATIONAL);
            } catch (NumberParseException e) {
                return e.getErrorType().name();
            }
        });
    }
}
