package dev.sassafras.examples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Byte-pair encoding over bytes, from Hugging Face's {@code tokenizer.json}. */
final class Tokenizer {
    private static final String WORDS =
            "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+";
    /** The visible character by which the file writes each byte. */
    private static final String LETTERS = letters();

    private final Map<String, Integer> ids = new HashMap<>();
    private final Map<Integer, String> spellings = new HashMap<>();
    private final Map<String, Integer> specials = new HashMap<>();
    /** By the two parts, with a space between them. */
    private final Map<String, Integer> mergeRanks = new HashMap<>();

    private final List<Pattern> splitters = new ArrayList<>();
    private final boolean takesWholeWords;

    Tokenizer(Path folder) throws IOException {
        Json file = Json.read(folder.resolve("tokenizer.json"));
        Json model = file.get("model");
        if (!model.get("type").is("BPE")) {
            throw model.get("type").unsupported();
        } else if (!file.get("decoder").get("type").is("ByteLevel")) {
            throw file.get("decoder").get("type").unsupported();
        } else if (file.get("normalizer").exists()) {
            throw file.get("normalizer").unsupported();
        }
        for (String spelling : model.get("vocab").names()) {
            ids.put(spelling, (int) model.get("vocab").get(spelling).number());
            spellings.put(ids.get(spelling), spelling);
        }
        for (Json token : file.get("added_tokens").items()) {
            specials.put(token.get("content").text(), (int) token.get("id").number());
        }
        specials.values().forEach(spellings::remove);
        for (Json merge : model.get("merges").items()) {
            List<Json> parts = merge.value() instanceof String ? List.of(merge) : merge.items();
            mergeRanks.put(String.join(" ", parts.stream().map(Json::text).toList()), mergeRanks.size());
        }
        this.takesWholeWords = model.get("ignore_merges").is(true);
        addSplitters(file.get("pre_tokenizer"));
    }

    /** Returns null if there is no such token. */
    Integer special(String name) {
        return specials.get(name);
    }

    /** The names of special tokens count as plain text. */
    List<Integer> encode(String text) {
        List<String> words = List.of(text);
        for (Pattern splitter : splitters) {
            words = words.stream()
                    .flatMap(word -> split(word, splitter).stream())
                    .toList();
        }
        // A byte that the vocabulary lacks is left out, as Hugging Face does.
        return words.stream()
                .flatMap(word -> merge(word).stream())
                .filter(ids::containsKey)
                .map(ids::get)
                .toList();
    }

    /** Returns UTF-8, which may end within a character. A special token has none. */
    byte[] decode(int token) {
        String spelling = spellings.getOrDefault(token, "");
        byte[] bytes = new byte[spelling.length()];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) LETTERS.indexOf(spelling.charAt(i));
        }
        return bytes;
    }

    private void addSplitters(Json rule) {
        Json type = rule.get("type");
        if (type.is("Sequence")) {
            rule.get("pretokenizers").items().forEach(this::addSplitters);
        } else if (type.is("Digits")) {
            addSplitter(rule.get("individual_digits").is(true) ? "\\p{N}" : "\\p{N}+");
        } else if (type.is("Split") && rule.get("behavior").is("Isolated")) {
            addSplitter(rule.get("pattern").get("Regex").text());
        } else if (!type.is("ByteLevel") || rule.get("add_prefix_space").is(true)) {
            throw rule.unsupported();
        } else if (!rule.get("use_regex").is(false)) {
            addSplitter(WORDS);
        }
    }

    private void addSplitter(String regex) {
        splitters.add(Pattern.compile(regex, Pattern.UNICODE_CHARACTER_CLASS));
    }

    /** The matches, and what lies between them. */
    private static List<String> split(String text, Pattern splitter) {
        List<String> pieces = new ArrayList<>();
        int end = 0;
        for (Matcher match = splitter.matcher(text); match.find(); end = match.end()) {
            pieces.addAll(List.of(text.substring(end, match.start()), match.group()));
        }
        pieces.add(text.substring(end));
        pieces.removeIf(String::isEmpty);
        return pieces;
    }

    private List<String> merge(String word) {
        List<String> parts = new ArrayList<>();
        for (byte each : word.getBytes(UTF_8)) {
            parts.add(String.valueOf(LETTERS.charAt(each & 0xff)));
        }
        if (takesWholeWords && ids.containsKey(String.join("", parts))) {
            return List.of(String.join("", parts));
        }
        for (int best; (best = bestMerge(parts)) >= 0; ) {
            parts.set(best, parts.get(best) + parts.remove(best + 1));
        }
        return parts;
    }

    private int bestMerge(List<String> parts) {
        int best = -1;
        int bestRank = Integer.MAX_VALUE;
        for (int i = 0; i + 1 < parts.size(); i++) {
            int rank = mergeRanks.getOrDefault(parts.get(i) + " " + parts.get(i + 1), Integer.MAX_VALUE);
            if (rank < bestRank) {
                best = i;
                bestRank = rank;
            }
        }
        return best;
    }

    private static String letters() {
        StringBuilder letters = new StringBuilder();
        char spare = 256;
        for (char each = 0; each < 256; each++) {
            letters.append(each > ' ' && each <= '~' || each > 0xa0 && each != 0xad ? each : spare++);
        }
        return letters.toString();
    }
}
