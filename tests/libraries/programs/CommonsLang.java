// Jars: commons-lang3
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.Range;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import org.apache.commons.lang3.builder.HashCodeBuilder;
import org.apache.commons.lang3.builder.ToStringBuilder;
import org.apache.commons.lang3.builder.ToStringStyle;
import org.apache.commons.lang3.math.Fraction;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.lang3.tuple.Pair;

/** Text helpers, builders and tuples. */
public class CommonsLang {

    public static void main(String[] args) throws Exception {
        List<String> names = List.of("  ada   lovelace ", "ALAN turing", "grace Brewster Hopper", "");
        Range<Integer> range = Range.of(10, 200);
        Trial.onDevice("helpers", i -> {
            String name = StringUtils.normalizeSpace(Validate.notNull(names.get(i % 4), "name"));
            String text = StringUtils.leftPad(StringUtils.abbreviate(StringUtils.capitalize(name), 12), 14, '.')
                    + StringUtils.join(StringUtils.split(name), '-');
            int[] numbers = ArrayUtils.addAll(new int[] {NumberUtils.toInt(name, i), range.fit(i)}, 1, 2);
            return Pair.of(
                    text + Fraction.getReducedFraction(i, 12),
                    new HashCodeBuilder().append(numbers).append(name).toHashCode());
        });
        Trial.onDevice(
                "ToStringBuilder",
                i -> new ToStringBuilder(range, ToStringStyle.SHORT_PREFIX_STYLE)
                        .append("i", i)
                        .append("name", names.get(i % 4))
                        .toString());
    }
}
