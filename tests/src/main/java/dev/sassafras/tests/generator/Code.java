package dev.sassafras.tests.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A node of a program's syntax tree: text in which each {@code #} stands for a part. Nodes are compared by identity, so
 * a map from node to node describes a simpler program.
 */
final class Code {
    /** The names that {@link Choices#name} makes. */
    private static final Pattern NAME = Pattern.compile("\\b[a-z]_\\d+\\b");

    private final Sort sort;
    private final String[] texts;
    private final List<Code> parts;
    private final List<String> declared = new ArrayList<>();

    private Code(Sort sort, String template, List<Code> parts) {
        this.sort = sort;
        this.texts = template.split("#", -1);
        this.parts = parts;
        if (texts.length != parts.size() + 1) {
            throw new IllegalArgumentException(parts.size() + " parts for " + template);
        }
    }

    static Code of(Sort sort, String template, Code... parts) {
        return new Code(sort, template, List.of(parts));
    }

    static Code statement(String template, Code... parts) {
        return of(Sort.STATEMENTS, template + "\n", parts);
    }

    static Code sequence(List<Code> parts) {
        return new Code(Sort.STATEMENTS, "#".repeat(parts.size()), parts);
    }

    /** Notes names that must not be used once this node is gone. */
    Code declaring(String... names) {
        declared.addAll(List.of(names));
        return this;
    }

    /** What may stand in its place: the plainest code of its sort, or a part of that sort. */
    List<Code> simplerForms() {
        List<Code> forms = new ArrayList<>();
        if (sort != Sort.FIXED) {
            forms.add(of(sort, sort.plainest));
            parts.stream().filter(part -> part.sort == sort).forEach(forms::add);
        }
        return forms;
    }

    void forEachNode(Map<Code, Code> replaced, Consumer<Code> action) {
        Code node = resolve(replaced);
        action.accept(node);
        node.parts.forEach(part -> part.forEachNode(replaced, action));
    }

    String text(Map<Code, Code> replaced) {
        Code node = resolve(replaced);
        StringBuilder text = new StringBuilder(node.texts[0]);
        for (int k = 0; k < node.parts.size(); k++) {
            text.append(node.parts.get(k).text(replaced)).append(node.texts[k + 1]);
        }
        return text.toString();
    }

    /** Replacing nodes cannot spoil a program's types, only leave a name without its declaration. */
    boolean declaresWhatItUses(Map<Code, Code> replaced) {
        Set<String> used =
                NAME.matcher(text(replaced)).results().map(MatchResult::group).collect(Collectors.toSet());
        forEachNode(replaced, node -> node.declared.forEach(used::remove));
        return used.isEmpty();
    }

    private Code resolve(Map<Code, Code> replaced) {
        Code replacement = replaced.get(this);
        return replacement == null ? this : replacement.resolve(replaced);
    }
}
