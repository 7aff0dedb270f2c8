//! What the analysis takes in of large libraries, and how its work grows.

mod support;

use lowering::{Lowered, Program};

/// Lowers the kernel `map(9, i -> body)`, in a method whose first statements are `setup`.
fn lower(library: &str, setup: &str, body: &str) -> Lowered {
    let input = format!("class T {{ static void run(dev.sassafras.Device d) {{ {setup} d.map(9, i -> {body}); }} }}");
    let (_folder, path) = support::class_path(&input, library);
    let program = Program::new(&path).unwrap();
    program.lower(&program.kernels().unwrap()[0]).unwrap()
}

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn leaves_out(lowered: &Lowered, method: &str) -> bool {
    lowered.kernel.messages.iter().any(|message| message.starts_with(method) && message.contains("left out"))
}

fn has_code_of(lowered: &Lowered, class: &str) -> bool {
    lowered.kernel.dependencies.iter().any(|each| each.class == class && !each.methods.is_empty())
}

/// As Guava's lists: views that nothing makes, each of which passes a call on to any other.
fn views(count: usize) -> String {
    let view = |k| {
        let steps = repeat(20, |s| format!("int s{s}(int i) {{ return s{}(i + 1); }}", s + 1));
        format!(
            "class V{k} extends Seq {{ Seq in; int get(int i) {{ return s0(i); }} {steps} int s20(int i) {{ return in.get(i); }} }}"
        )
    };
    format!(
        "abstract class Seq {{ abstract int get(int i); static Seq of() {{ return new Plain(); }} }}
        class Plain extends Seq {{ int get(int i) {{ return i; }} }} {}",
        repeat(count, view)
    )
}

#[test]
fn subtypes_that_nothing_makes_get_code_only_while_they_are_few() {
    let [few, many, more] = [10, 30, 300].map(|count| lower(&views(count), "Seq s = Seq.of();", "s.get(i)"));
    assert!(has_code_of(&few, "V9"));
    assert!(has_code_of(&many, "Plain") && !has_code_of(&many, "V9"));
    assert_eq!((many.methods, many.steps), (more.methods, more.steps));
}

/// `Wide.run` leads to 4,095 methods, each behind one more branch than its caller.
fn wide() -> String {
    let method = |k| match k + 1 {
        k @ ..2048 => {
            format!("static int m{k}(int i) {{ return i % 3 == 0 ? m{}(i / 2) : m{}(i / 3); }}", 2 * k, 2 * k + 1)
        }
        k => format!("static int m{k}(int i) {{ return i; }}"),
    };
    format!("class Wide {{ static int run(int i) {{ return m1(i); }} {} }}", repeat(4095, method))
}

#[test]
fn a_long_certain_path_comes_before_a_wide_doubtful_one() {
    let deep = repeat(200, |k| format!("static int d{k}(int i) {{ return d{}(i) + 1; }}", k + 1));
    let library = format!("{} class Deep {{ {deep} static int d200(int i) {{ return i; }} }}", wide());
    let lowered = lower(&library, "", "Deep.d0(Wide.run(i))");
    assert!(!leaves_out(&lowered, "Deep.") && has_code_of(&lowered, "Deep"));
    assert!(leaves_out(&lowered, "Wide.") && lowered.methods < 3200, "{}", lowered.methods);
    assert!(lowered.kernel.omissions.iter().all(|omission| omission.class_name == "Wide"));
    assert_eq!(lowered.hand_backs.iter().filter(|line| line.contains("left out as unlikely")).count(), 1);
}

#[test]
fn the_way_to_an_error_gets_little_room_and_no_second_compilation() {
    let checks = "class Checks {
        static int positive(int i) { if (i < 0) report(Wide.run(i)); return i; }
        static void report(int code) { throw new IllegalStateException(); } }";
    let lowered = lower(&(wide() + checks), "", "Checks.positive(i)");
    assert!(leaves_out(&lowered, "Wide.") && lowered.methods < 500, "{}", lowered.methods);
    assert_eq!(lowered.kernel.omissions, []);
}

#[test]
fn the_filling_of_a_cache_comes_after_its_use() {
    let cache = "class Cache { int[] table;
        int[] table() { int[] found = table; if (found == null) table = found = new int[Wide.run(7)]; return found; }
        int get(int i) { int[] all = table(); return i < 1 || i % 2 == 0 || i % 3 == 0 || i % 5 == 0 ? 0 : Use.of(all); } }
        class Use { static int of(int[] all) { return all.length; } }";
    let lowered = lower(&(wide() + cache), "Cache c = new Cache();", "c.get(i)");
    assert!(has_code_of(&lowered, "Use") && leaves_out(&lowered, "Wide."));
    assert_eq!(lowered.kernel.omissions, []);
}

#[test]
fn a_long_method_has_one_variant_and_work_in_proportion() {
    let [short, long] = [40, 400].map(|count| {
        let rules = repeat(count, |k| format!("if (a[i] > {k}) b[i] += {k};"));
        lower("", "int[] a = new int[9], b = new int[9];", &format!("{{ {rules} return null; }}"))
    });
    assert!(long.steps <= 12 * short.steps);
    assert!(!short.modules[0].has_long_method && short.modules.len() > 1);
    assert!(long.modules[0].has_long_method && long.modules.len() == 1);
}
