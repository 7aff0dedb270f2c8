package dev.sassafras.examples.interpreter;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words, numbers, strings and signs of a script, one at a time. The last is empty. */
final class Tokens {
    private static final Pattern TOKEN = Pattern.compile("\\w+|\"[^\"]*\"|==|\\S|\\z");

    private final String source;
    private final Matcher matcher;

    Tokens(String source) {
        this.source = source;
        this.matcher = TOKEN.matcher(source);
        matcher.find();
    }

    String peek() {
        return matcher.group();
    }

    String take() {
        String token = peek();
        if (token.isEmpty()) {
            throw error("the script ends too soon");
        }
        matcher.find();
        return token;
    }

    boolean skip(String token) {
        return peek().equals(token) && matcher.find();
    }

    void expect(String token) {
        if (!skip(token)) {
            throw error("expected " + token);
        }
    }

    IllegalArgumentException error(String problem) {
        long line = (source.substring(0, matcher.start()) + " ").lines().count();
        return new IllegalArgumentException("line " + line + ": " + problem);
    }
}
