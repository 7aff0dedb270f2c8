package dev.sassafras.examples.llama;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A value of a JSON text, with the way to it for messages. Asking for what it is not throws {@link BadModelException}.
 *
 * @param value a map, a list, a string, a double, a boolean, or null, which also stands for a missing member
 */
record Json(String path, Object value) {
    static Json read(Path file) throws IOException {
        return parse(file.getFileName().toString(), new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
    }

    static Json parse(String name, String text) {
        Parser parser = new Parser(text);
        try {
            Object value = parser.value(0);
            parser.require(text.substring(parser.at).isBlank());
            return new Json(name, value);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new BadModelException(name + " is cut short, or is not JSON, at character " + parser.at);
        }
    }

    boolean exists() {
        return value != null;
    }

    Json get(String name) {
        return new Json(path + "/" + name, exists() ? as(Map.class).get(name) : null);
    }

    Json or(Object fallback) {
        return exists() ? this : fallback instanceof Json other ? other : new Json(path, fallback);
    }

    boolean is(Object other) {
        return other.equals(value);
    }

    String text() {
        return as(String.class);
    }

    double number() {
        return as(Number.class).doubleValue();
    }

    List<Json> items() {
        List<?> items = as(List.class);
        return items.stream().map(item -> new Json(path, item)).toList();
    }

    List<String> names() {
        Map<?, ?> members = as(Map.class);
        return members.keySet().stream().map(String::valueOf).toList();
    }

    BadModelException unsupported() {
        return new BadModelException(path + (exists() ? " is " + value + ", which is not supported" : " is missing"));
    }

    private <T> T as(Class<T> type) {
        if (!type.isInstance(value)) {
            throw unsupported();
        }
        return type.cast(value);
    }

    private static final class Parser {
        private static final int DEEPEST = 64;

        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        Object value(int depth) {
            require(depth < DEEPEST);
            if (takes("{")) {
                Map<String, Object> members = new LinkedHashMap<>();
                while (!takes("}")) {
                    require((members.isEmpty() || takes(",")) && takes("\""));
                    String name = restOfString();
                    require(takes(":"));
                    members.put(name, value(depth + 1));
                }
                return members;
            } else if (takes("[")) {
                List<Object> items = new ArrayList<>();
                while (!takes("]")) {
                    require(items.isEmpty() || takes(","));
                    items.add(value(depth + 1));
                }
                return items;
            } else if (takes("\"")) {
                return restOfString();
            }
            int start = at;
            while (",]} \t\r\n".indexOf(text.charAt(at)) < 0) {
                at++;
            }
            String word = text.substring(start, at);
            return switch (word) {
                case "null" -> null;
                case "true", "false" -> Boolean.valueOf(word);
                default -> Double.valueOf(word);
            };
        }

        private String restOfString() {
            StringBuilder string = new StringBuilder();
            for (char next; (next = text.charAt(at++)) != '"'; ) {
                if (next != '\\') {
                    string.append(next);
                } else if ((next = text.charAt(at++)) == 'u') {
                    string.append((char) Integer.parseInt(text, at, at += 4, 16));
                } else {
                    string.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(next)));
                }
            }
            return string.toString();
        }

        private boolean takes(String token) {
            while (text.charAt(at) <= ' ') {
                at++;
            }
            boolean isThere = text.startsWith(token, at);
            at += isThere ? token.length() : 0;
            return isThere;
        }

        private void require(boolean holds) {
            if (!holds) {
                throw new IllegalArgumentException();
            }
        }
    }
}
