//! Whose identity a kernel is found to observe. Each case is the body of a `map` over trades.

mod support;

use lowering::Program;
use rayon::prelude::*;

const DECLARATIONS: &str = "
    enum Side { BUY, SELL }
    interface Shape { int sides(); }
    interface Named {}
    static class Circle implements Shape { public int sides() { return 0; } }
    static final class Square implements Shape, Named { public int sides() { return 4; } }
    static final class Price {
        double value;
        public boolean equals(Object other) { return other instanceof Price price && price.value == value; }
    }
    record Key(String symbol, Integer venue, double lot) {}
    record Order(Key key) {}
    record Quote(Price price) {}
    record Odd(int n) { public final boolean equals(Object other) { return false; } }
    record Trade(String symbol, Side side, Long id, int[] lots, Key key, Order order, Quote quote, Odd odd, Shape shape,
        Named named, Square square, Object note, Trade parent) {}
    static Trade last;
    static int calls;
    static HashMap<String, Integer> rates;
    static final Object LOCK = new Object();
    static final AtomicReference<Key> LATEST = new AtomicReference<>();
";

/// The observed types of each case, sorted. A `+` stands for the subtypes.
fn observed(bodies: &[&str]) -> Vec<String> {
    let methods = bodies.iter().enumerate().map(|(index, body)| {
        format!("static void case{index}x(dev.sassafras.Device d, List<Trade> all) {{ d.map(all, t -> {body}); }}\n")
    });
    let methods: String = methods.collect();
    let source =
        format!("import java.util.*; import java.util.concurrent.atomic.*; class T {{{DECLARATIONS}{methods}}}");
    let (_folder, path) = support::class_path(&source, "");
    let program = Program::new(&path).unwrap();
    let specs = program.kernels().unwrap();
    let of_case = |index| {
        let spec = specs.iter().find(|spec| spec.name.contains(&format!("case{index}x"))).unwrap();
        let types = program.lower(spec).unwrap().kernel.observed_types.into_iter();
        let mut names: Vec<_> = types.map(|ty| ty.name + if ty.exact { "" } else { "+" }).collect();
        // Newer JDKs pass a constant function to their checks of bounds, and it is compared.
        names.retain(|name| name != "java.util.function.BiFunction+");
        names.sort();
        names.join(" ").replace("java.lang.", "").replace("T$", "")
    };
    (0..bodies.len()).into_par_iter().map(of_case).collect()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let found = observed(&Vec::from_iter(cases.iter().map(|(body, _)| *body)));
    let wrong: Vec<_> = cases.iter().zip(found).filter(|((_, expected), found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn everyday_kernels_observe_none_of_their_data() {
    check(&[
        ("t.id() + t.lots()[0] + t.shape().sides()", ""),
        ("t.parent() == null ? t : t.parent()", ""),
        ("t.symbol() + ':' + t.id() + t.side() + t.key()", ""),
        ("t.symbol().substring(1).trim().length()", ""),
        ("switch (t.side()) { case BUY -> 1; case SELL -> 2; }", ""),
        ("switch (t.symbol()) { case \"A\" -> 1; default -> 2; }", ""),
        ("t.symbol().equals(last.symbol()) || t.symbol().equalsIgnoreCase(\"a\")", ""),
        ("t.id().equals(last.id()) || Objects.equals(t.id(), last.id())", ""),
        ("t.order().equals(last.order()) ? t.order().hashCode() : 0", ""),
        ("rates.get(t.symbol())", "Class"),
        ("t.note() instanceof Shape", ""),
        ("t.note() == new Square()", ""),
        ("(Object) t.key() == (Object) t.order()", ""),
        ("new Square().hashCode()", ""),
        ("{ System.arraycopy(t.lots(), 0, last.lots(), 0, 1); return Arrays.copyOf(t.lots(), 9); }", ""),
    ]);
}

#[test]
fn a_comparison_observes_what_both_sides_may_be() {
    check(&[
        ("t.side() == Side.BUY", "Side"),
        ("t.note().getClass() == Square.class", "Class"),
        ("t != last", "Trade"),
        ("t.symbol() == \"A\"", "String"),
        ("t.id() == Long.valueOf(t.lots()[0])", "Long"),
        ("t.lots() == last.lots()", "[I"),
        ("t.note() == t.shape()", "Shape+"),
        ("t.square() == t.shape()", "Square"),
        ("t.shape() == t.named()", "Shape+"),
        ("t.note() == last.note() || t == last", "Object+"),
        ("{ Object[] box = {new Square(), t.key()}; return box[t.lots()[0]] == last.note(); }", "Key"),
        ("{ Runnable own = () -> calls += t.id(); return own == t.note(); }", ""),
        ("LATEST.compareAndSet(t.key(), null)", "Key"),
        ("LATEST.compareAndExchange(t.key(), null)", "Key"),
        ("LATEST.compareAndSet(null, t.key())", ""),
    ]);
}

#[test]
fn a_shortcut_counts_unless_equals_would_agree() {
    check(&[
        ("t.quote().equals(last.quote())", "Price"),
        ("Objects.equals(t.odd(), last.odd())", "Odd"),
        ("Objects.equals(t.lots(), last.lots())", "[I"),
        ("t.square().equals(last.square())", "Square"),
        ("{ Key a = t.key(), b = last.key(); return a == b || a.equals(b); }", ""),
        ("{ Key a = t.key(), b = last.key(); return a == b || !a.equals(b); }", "Key"),
        ("{ Key a = t.key(), b = last.key(); return a != b && a.equals(b); }", "Key"),
        ("{ Key a = t.key(), b = last.key(); return a == b || calls++ > 0 && a.equals(b); }", "Key"),
        ("{ Key a = t.key(), b = last.key(); return a == b ? 1 : a.equals(b) ? 2 : 3; }", "Key"),
    ]);
}

#[test]
fn headers_and_addresses_are_observed() {
    check(&[
        ("System.identityHashCode(t)", "Trade"),
        ("t.shape().hashCode()", "Circle Square"),
        ("t.side().hashCode()", "Side"),
        ("t.lots().hashCode()", "[I"),
        ("\"\" + t.square()", "Square"),
        ("{ synchronized (t.shape()) { return calls++; } }", "Shape+"),
        ("{ synchronized (LOCK) { return calls++; } }", "Object"),
        ("dev.sassafras.spi.Primitives.addressOf(t.key())", "Key"),
    ]);
}
