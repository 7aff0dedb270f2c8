import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Calls of regular expressions. */
final class PatternCalls {
    private PatternCalls() {}

    static Object make(int call, Data d) {
        return switch (call) {
            case 0 -> d.line.matches("[Tt]he (\\w+ ?)+");
            case 1 -> d.line.replaceAll("([aeiou])(\\w)", "$2$1") + d.line.replaceFirst("\\s+", "_");
            case 2 -> d.line.split("\\s*[ou]\\s*");
            case 3 -> d.line.split(d.words.get(0));
            case 4 ->
                Pattern.compile("(?i)\\bQU(?=i)\\p{Lower}{2,}?k")
                        .matcher(d.line)
                        .find();
            case 5 ->
                Pattern.compile("\\p{L}+|\\p{IsGreek}|\\p{InBasicLatin}")
                        .matcher(d.wide)
                        .replaceAll(found -> "<" + found.group().length() + ">");
            case 6 -> d.pattern.matcher("mail ann@example.org now").replaceAll("${host}/${user}");
            case 7 -> d.pattern.matcher(d.line).lookingAt();
            case 8 -> d.pattern.matcher(d.line).group();
            case 9 -> Pattern.compile("(a|b" + d.small);
            case 10 ->
                Pattern.compile("^(.)\\1*$", Pattern.MULTILINE | Pattern.DOTALL)
                        .matcher("aa\nab")
                        .results()
                        .count();
            case 11 -> Pattern.quote(d.wide) + Matcher.quoteReplacement("$1");
            case 12 -> Double.toHexString(d.real);
            case 13 -> Duration.parse("PT" + d.small + "H2.5S");
            default -> null;
        };
    }
}
