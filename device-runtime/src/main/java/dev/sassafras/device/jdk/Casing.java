package dev.sassafras.device.jdk;

import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import java.util.Locale;

/** Unicode's case mappings that depend on language or context, which the JDK keeps in hash tables. */
final class Casing {
    private static final char CAPITAL_SIGMA = '\u03a3';
    private static final char FINAL_SIGMA = '\u03c2';
    private static final char DOTTED_CAPITAL_I = '\u0130';
    private static final char DOTLESS_I = '\u0131';
    private static final char DOT_ABOVE = '\u0307';

    private Casing() {}

    /** Null where the character's ordinary mapping holds. */
    @Replaces("java/lang/ConditionalSpecialCasing.lookUpTable(Ljava/lang/String;ILjava/util/Locale;Z)[C")
    static char[] specialMapping(String text, int index, Locale locale, boolean toLower) {
        char letter = text.charAt(index);
        String language = locale.getLanguage();
        if (language.equals("lt")) {
            lithuanian();
        }
        boolean isTurkic = language.equals("tr") || language.equals("az");
        if (!toLower) {
            return isTurkic && letter == 'i' ? new char[] {DOTTED_CAPITAL_I} : null;
        } else if (letter == CAPITAL_SIGMA) {
            return endsWord(text, index) ? new char[] {FINAL_SIGMA} : null;
        } else if (letter == DOTTED_CAPITAL_I) {
            return isTurkic ? new char[] {'i'} : new char[] {'i', DOT_ABOVE};
        } else if (isTurkic && text.indexOf(DOT_ABOVE) >= 0) {
            turkicDot();
        }
        return isTurkic && letter == 'I' ? new char[] {DOTLESS_I} : null;
    }

    /** Decides the cases that need no dictionary of word boundaries. */
    private static boolean endsWord(String text, int index) {
        char before = index == 0 ? ' ' : text.charAt(index - 1);
        char after = index + 1 == text.length() ? ' ' : text.charAt(index + 1);
        if (before == ' ' || isGreekLetter(after)) {
            return false;
        }
        if (after != ' ' || !isGreekLetter(before)) {
            unclearSigma();
        }
        return true;
    }

    private static boolean isGreekLetter(char letter) {
        return letter >= '\u0391' && letter <= '\u03ce' && letter != '\u03a2';
    }

    @Refuses(what = "changing case by the rules of Lithuanian", help = "pass Locale.ROOT, or do it on the host")
    private static native void lithuanian();

    @Refuses(
            what = "toLowerCase of a combining dot by the rules of Turkish",
            help = "pass Locale.ROOT, or do it on the host")
    private static native void turkicDot();

    @Refuses(
            what = "toLowerCase of a capital sigma beside anything but Greek letters and spaces",
            help = "do it on the host")
    private static native void unclearSigma();
}
