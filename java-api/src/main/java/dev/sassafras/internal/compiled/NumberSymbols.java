package dev.sassafras.internal.compiled;

import dev.sassafras.internal.jni.Abi;
import java.util.Locale;

/** How a locale writes numbers, as the {@code bits} of {@link Abi#LAUNCH_NUMBER_SYMBOLS}. */
record NumberSymbols(Locale locale, long bits) {
    private static volatile NumberSymbols last;

    /** This also sets the JDK's field for the locale, which is null until it is first asked for. */
    static long ofDefaultLocale() {
        Locale locale = Locale.getDefault(Locale.Category.FORMAT);
        NumberSymbols symbols = last;
        if (symbols == null || symbols.locale != locale) {
            symbols = new NumberSymbols(locale, readFrom(String.format(locale, "%,.1f", 1e9)));
            last = symbols;
        }
        return symbols.bits;
    }

    /** From a billion with one decimal, since the formatter's own output is the one sure source. */
    private static long readFrom(String billion) {
        int point = billion.length() - 2;
        char zero = billion.charAt(point + 1);
        int separator = point - 1;
        while (separator > 0 && billion.charAt(separator) == zero) {
            separator--;
        }
        long groupSize = separator == 0 ? 0 : point - separator - 1;
        return zero | (long) billion.charAt(point) << 16 | (long) billion.charAt(separator) << 32 | groupSize << 48;
    }
}
