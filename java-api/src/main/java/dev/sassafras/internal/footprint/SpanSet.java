package dev.sassafras.internal.footprint;

import java.util.ArrayList;
import java.util.List;

/** A set of numbers, as a few spans that do not touch. */
public final class SpanSet {
    private List<Span> spans = new ArrayList<>();

    /** Returns the parts that were not in the set before. */
    public List<Span> add(Span added) {
        if (added.isEmpty()) {
            return List.of();
        }
        List<Span> fresh = List.of(added);
        List<Span> apart = new ArrayList<>();
        Span joined = added;
        for (Span span : spans) {
            if (span.end() < added.first() || added.end() < span.first()) {
                apart.add(span);
            } else {
                fresh = without(fresh, span);
                joined = joined.hull(span);
            }
        }
        apart.add(joined);
        spans = apart;
        return fresh;
    }

    /** Removes and returns all that lies outside a span. */
    public List<Span> takeOutside(Span kept) {
        List<Span> taken = without(spans, kept);
        List<Span> left = new ArrayList<>();
        for (Span span : spans) {
            addUnlessEmpty(left, span.within(kept));
        }
        spans = left;
        return taken;
    }

    private static List<Span> without(List<Span> spans, Span removed) {
        if (removed.isEmpty()) {
            return spans;
        }
        List<Span> rest = new ArrayList<>();
        for (Span span : spans) {
            addUnlessEmpty(rest, new Span(span.first(), Math.min(span.end(), removed.first())));
            addUnlessEmpty(rest, new Span(Math.max(span.first(), removed.end()), span.end()));
        }
        return rest;
    }

    private static void addUnlessEmpty(List<Span> spans, Span span) {
        if (!span.isEmpty()) {
            spans.add(span);
        }
    }
}
