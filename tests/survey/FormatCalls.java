import java.util.Formatter;
import java.util.Locale;

/** Calls of {@code String.format}. */
final class FormatCalls {
    private FormatCalls() {}

    static Object make(int call, Data d) {
        return switch (call) {
            case 0 -> String.format("%s|%10s|%-10s|%.3s|%S|%s", d.line, d.small, d.words, d.wide, d.wide, null);
            case 1 ->
                String.format(
                        "%d|%5d|%-5d|%05d|%+d|% d|%,d|%(d|%(,012d",
                        d.small, d.small, d.small, -d.small, d.small, d.small, d.big64, -d.small, -d.large);
            case 2 ->
                String.format(
                        "%x|%X|%#x|%08x|%o|%#o|%x|%x",
                        d.large, d.big64, d.small, -d.large, d.large, d.small, (byte) -1, Long.MIN_VALUE);
            case 3 ->
                String.format(
                        "%f|%.0f|%.2f|%10.3f|%-10.1f|%+.1f|%,.2f|%010.2f|%(.1f|%#.0f",
                        d.real, 0.5, 1.005, d.real, 0.25, -0.0, 1e9 / 7, -d.real, -d.real, 2.5);
            case 4 ->
                String.format(
                        "%f|%8f|%.20f|%.3f|%.1f|%f", Double.NaN, Double.NEGATIVE_INFINITY, 0.1, 0.9995, 0.1f, 2e23);
            case 5 -> String.format("%e|%.2E|%12.0e|%g|%g", d.real, -d.real * 1e-200, 0.0, d.real, 1e-7);
            case 6 -> String.format("%c|%c|%b|%b|%B|%5%|%n|%h", 'x', 0x1f600, null, d.line, false, d.line);
            case 7 -> "%2$s %1$s %<s %s".formatted(d.small, d.wide);
            case 8 ->
                String.format(Locale.ROOT, "%,d %,.1f", d.large, d.real)
                        + String.format(Locale.US, "%,d", -100)
                        + String.format((Locale) null, "%,d", 1000);
            case 9 ->
                String.format("%,d|%x|%,.2f|%10.0f|%e", d.integer, d.integer.negate(), d.decimal, d.decimal, d.decimal);
            case 10 -> String.format("%d", d.line);
            case 11 -> String.format("%s %s", d.line);
            case 12 -> String.format("%q", d.line);
            case 13 -> String.format("%-s", d.line);
            case 14 -> String.format("%.2d", d.small);
            case 15 -> String.format("%,x", d.small);
            case 16 -> String.format("%--5d", d.small);
            case 17 -> String.format("%5.x", d.small);
            case 18 -> String.format("%0$s", d.small);
            case 19 -> String.format("100%", d.small);
            case 20 ->
                new Formatter(new StringBuilder("n=")).format("%03d", d.small).toString();
            default -> null;
        };
    }
}
