// Jars: joda-money
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.joda.money.CurrencyUnit;
import org.joda.money.Money;

/** Arithmetic on amounts, and their text. */
public class JodaMoney {

    public static void main(String[] args) throws Exception {
        Money fee = Money.parse("USD 1.25");
        Trial.onDevice(
                "amounts",
                i -> Money.parse("USD " + i + ".10")
                        .multipliedBy(1.175, RoundingMode.HALF_EVEN)
                        .plus(fee)
                        .convertedTo(CurrencyUnit.EUR, new BigDecimal("0.92"), RoundingMode.HALF_UP));
    }
}
