package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.fused.Encoding;
import dev.sassafras.internal.fused.Numbers;
import dev.sassafras.internal.fused.Produce;
import dev.sassafras.internal.fused.Sources;
import dev.sassafras.internal.fused.Stage;
import dev.sassafras.internal.fused.Store;
import dev.sassafras.internal.launch.Items;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A segment whose source has been opened, so that only its own stages have yet to run. */
record Elements(Launcher on, Segment segment, Batch input) {
    /** Where few elements are wanted of many, it looks at so many first, and then at ever more. */
    private static final int FIRST_WINDOW = 1 << 16;

    private static final int LARGEST_WINDOW = 1 << 24;

    /** The launches for the input's elements from one on. */
    interface Window {
        Batch run(int first, int count);
    }

    Elements {
        if (segment.leaf() instanceof Sources.Stored stored) {
            stored.numbers = input.numbers();
        }
    }

    static Elements of(Launcher on, Batch batch, Kind kind) {
        return new Elements(on, Segment.after(null, kind), batch);
    }

    Elements then(Kind next, UnaryOperator<Stage> maker) {
        return new Elements(on, segment.then(next, maker), input);
    }

    Stage stages() {
        return segment.last();
    }

    /** Null unless the input is a list. */
    Items items(int count) {
        List<?> items = input.items();
        return items == null ? null : Items.of(count == items.size() ? items : items.subList(0, count));
    }

    /** Whether its elements are among the input's items. */
    boolean keepsItems() {
        return segment.kind() == Kind.OBJECT && !segment.changes();
    }

    /** The same elements, with stages that only select among items. */
    Elements asItems() {
        return keepsItems() ? this : of(on, evaluate(Source.ALL), Kind.OBJECT);
    }

    /** All elements, or the first failure. */
    Batch whole() {
        return evaluate(Source.ALL, false).whole();
    }

    /** So many of the elements, or those before the first failure. */
    Batch evaluate(int wanted) {
        return evaluate(wanted, true);
    }

    /** The input's places that so many of the elements come from. */
    Batch places(int wanted) {
        return places(wanted, true);
    }

    /** Leaves all numbers on the device in this encoding, or throws. */
    Batch store(Encoding encoding) {
        Batch stored = store(0, input.count(), encoding);
        input.whole();
        return stored;
    }

    /**
     * Runs launches for a part of the input. If an element fails, they run again for those before it, since a later stage
     * may fail for one of those first, or want no more.
     */
    Batch untilFailure(int first, int count, Window window) {
        try {
            return window.run(first, count);
        } catch (Throwable thrown) {
            int index = on.failedIndex(thrown);
            if (index < 0) {
                throw thrown;
            }
            Batch before = untilFailure(first, index, window);
            return before.failure() != null ? before : before.failing(new Batch.Failure(thrown, first + index));
        }
    }

    private Batch evaluate(int wanted, boolean defersFailure) {
        if (stages() == segment.leaf() && !segment.changes()) {
            return input.limit(wanted);
        } else if (segment.kind() != Kind.OBJECT) {
            return inWindows(wanted, defersFailure, (first, count) -> store(first, count, Encoding.plain()));
        } else if (segment.changes()) {
            return inWindows(wanted, defersFailure, this::produce);
        }
        Batch places = places(wanted, defersFailure);
        return Batch.of(input.pick(on.readInts(places.numbers().low(), places.count())))
                .failing(places.failure());
    }

    private Batch places(int wanted, boolean defersFailure) {
        return inWindows(wanted, defersFailure, (first, count) -> {
            Column flags = Selection.flags(on, count);
            on.forEach(count, items(count), new Store(stages(), first, flags, null));
            Selection kept = Selection.of(on, flags, count);
            return Batch.of(kept.count(), new Numbers(kept.places(first), null, Encoding.plain()));
        });
    }

    /** A list is taken whole, since each part of a kept one would count as a new list. */
    private Batch inWindows(int wanted, boolean defersFailure, Window window) {
        int end = input.count();
        // The host gets a word for each element that might have become an object, so it takes those a part at a time.
        boolean isSparse = segment.kind() == Kind.OBJECT && segment.drops();
        boolean isWhole = input.items() != null || wanted >= end / 2 && !isSparse;
        List<Batch> pieces = new ArrayList<>();
        int found = 0;
        int first = 0;
        Batch piece;
        do {
            long most = isWhole ? end : Math.min(Math.max(FIRST_WINDOW, 7L * first), LARGEST_WINDOW);
            int count = (int) Math.min(end - first, most);
            piece = defersFailure ? untilFailure(first, count, window) : window.run(first, count);
            pieces.add(piece);
            found += piece.count();
            first += count;
        } while (first < end && found < wanted && piece.failure() == null);
        return Batch.joined(on, pieces)
                .failing(piece.failure() != null ? piece.failure() : input.failure())
                .limit(wanted);
    }

    private Batch store(int first, int count, Encoding encoding) {
        Column flags = segment.drops() ? Selection.flags(on, count) : null;
        Numbers numbers = on.numbers(segment.kind().isWide(), encoding, count);
        on.forEach(count, items(count), new Store(stages(), first, flags, numbers));
        return flags == null
                ? Batch.of(count, numbers)
                : Selection.of(on, flags, count).of(numbers);
    }

    private Batch produce(int first, int count) {
        Column flags = segment.drops() ? Selection.flags(on, count) : null;
        Batch made = Batch.of(on.map(count, items(count), new Produce(stages(), first, flags)));
        if (flags == null) {
            return made;
        }
        Selection kept = Selection.of(on, flags, count);
        return Batch.of(made.pick(on.readInts(kept.places(0), kept.count())));
    }
}
