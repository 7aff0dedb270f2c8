//! What Java's constructs become: their checks and calls, in order.

mod common;

use frontend_jvm::{AnnotationValue, ClassPath};
use ssa::{Function, Literal, Op, Terminator, TypeName};
use tempfile::TempDir;

fn compile(members: &str) -> (TempDir, ClassPath) {
    let folder = common::javac("T.java", &format!("import java.util.function.*; class T {{ {members} }}"), &[]);
    let class_path = common::open(folder.path());
    (folder, class_path)
}

/// All but the arithmetic, without the JDK's package names.
fn steps(function: &Function) -> Vec<String> {
    let insts = function.reverse_postorder().into_iter().flat_map(|block| &function.blocks[block].insts);
    let steps = insts.filter_map(|inst| match &inst.op {
        Op::Const(_) | Op::Binary(_) | Op::Compare(_) => None,
        Op::Literal(Literal::String(units)) => Some(format!("'{}'", String::from_utf16_lossy(units))),
        Op::Invoke(_, method) => Some(method.to_string()),
        op => Some(op.to_string()),
    });
    steps.map(|step| step.replace("java/lang/", "").replace("java/util/", "")).collect()
}

fn steps_of(class_path: &ClassPath, class: &str, method: &str) -> String {
    steps(&common::body(class_path, class, method)).join(", ")
}

#[test]
fn checks_come_in_the_order_of_the_jvm() {
    let (_folder, path) = compile(
        "void store(Object[] a, int i, Object o) { a[10 / i] = (String) o; }
        Object grid(int n) { return new int[n][n][]; }",
    );
    assert_eq!(
        steps_of(&path, "T", "store"),
        "check divisor, check cast String, check not_null, array_length, check bounds, check store, put element ref"
    );
    assert_eq!(
        steps_of(&path, "T", "grid"),
        "check array_size, check array_size, new_array [[[I, new_array [[I, put element ref"
    );
}

#[test]
fn this_and_new_objects_need_no_null_check_even_in_a_guarded_loop() {
    let (_folder, path) =
        compile("int f; void m(int n) { int[] a = new int[n]; try { while (f < n) a[f++] = 1; } catch (Error e) {} }");
    let body = common::body(&path, "T", "m");
    assert!(!steps(&body).contains(&"check not_null".to_owned()), "{body}");
    let guarded = body.blocks.values().filter(|block| matches!(block.terminator, Terminator::Try { .. }));
    assert_eq!(guarded.map(|block| block.insts.last().unwrap().op.to_string()).collect::<Vec<_>>(), ["check bounds"]);
    assert!(body.blocks.values().skip(1).all(|block| block.params.is_empty()), "{body}");
}

#[test]
fn a_synchronized_method_unlocks_on_every_way_out() {
    let (_folder, path) = compile("int f; static synchronized void m(T t) { try { t.f = 1; } catch (Error e) {} }");
    let body = common::body(&path, "T", "m");
    assert_eq!(
        steps(&body).join(", "),
        "literal class T, monitor_enter, check not_null, put field T.f:I, caught, instance_of Error, \
         monitor_exit, monitor_exit, throw"
    );
    let Terminator::Try { catches, .. } = &body.blocks[body.entry()].terminator else { panic!("{body}") };
    assert_eq!(**catches, ["java/lang/Error", "java/lang/Throwable"].map(TypeName::new));
}

#[test]
fn concatenation_appends_each_piece_as_its_own_type() {
    let (_folder, path) = compile(r#"String m(byte b, char c, float f) { return "a" + b + "\1" + c + f; }"#);
    let steps = steps_of(&path, "T", "m").replace("LStringBuilder;", "").replace("StringBuilder.", "");
    assert_eq!(
        steps,
        "new StringBuilder, <init>()V, 'a', append(LString;), append(I), '\u{1}', append(LString;), append(C), \
         append(F), toString()LString;"
    );
}

#[test]
fn records_compare_from_the_last_component_and_hash_and_print_from_the_first() {
    let (_folder, path) = compile("record R(float f, char[] s) {}");
    let calls = |method| {
        let steps = steps(&common::body(&path, "T$R", method)).into_iter().filter(|step| step.contains(['(', '\'']));
        steps.collect::<Vec<_>>().join(", ").replace("LStringBuilder;", "").replace("StringBuilder.", "")
    };
    assert_eq!(calls("equals"), "Objects.equals(LObject;LObject;)Z, Float.compare(FF)I");
    assert_eq!(calls("hashCode"), "Float.hashCode(F)I, Objects.hashCode(LObject;)I");
    assert_eq!(
        calls("toString"),
        "<init>()V, 'R[f=', append(LString;), append(F), ', s=', append(LString;), append(LObject;), ']', \
         append(LString;), toString()LString;"
    );
}

#[test]
fn lambda_classes_capture_and_convert_as_the_metafactory_does() {
    let (_folder, path) = compile(
        "static long twice(long x) { return x; }
        void m(String s) { Function<Integer, Object> a = T::twice; IntSupplier b = s::length;
            Supplier<T> c = T::new; }",
    );
    assert!(steps_of(&path, "T", "m").contains("new T$$Lambda.1, put field T$$Lambda.1.arg$1:LString;"));
    assert_eq!(
        steps_of(&path, "T$$Lambda.0", "apply"),
        "check cast Integer, check not_null, Integer.intValue()I, convert, T.twice(J)J, Long.valueOf(J)LLong;"
    );
    assert_eq!(
        steps_of(&path, "T$$Lambda.1", "getAsInt"),
        "get field T$$Lambda.1.arg$1:LString;, check not_null, String.length()I"
    );
    assert_eq!(steps_of(&path, "T$$Lambda.2", "get"), "new T, T.<init>()V");
}

#[test]
fn equal_sites_share_a_class_with_its_markers_and_bridges() {
    let (_folder, path) = compile(
        "interface A { Object get(); } interface B { String get(); } interface Both extends A, B {}
        Object first() { return (Both & Cloneable & java.io.Serializable) System::lineSeparator; }
        Object second() { return (Both & Cloneable & java.io.Serializable) System::lineSeparator; }",
    );
    let lambdas = path.lambdas(TypeName::new("T")).unwrap();
    let class = path.class(lambdas[0]).unwrap().unwrap();
    let declared = ["T$Both", "java/lang/Cloneable", "java/io/Serializable"].map(TypeName::new);
    assert!(class.interfaces.ends_with(&declared), "{:?}", class.interfaces);
    let descriptors: Vec<_> = class.methods.iter().map(|method| method.reference.descriptor.as_str()).collect();
    assert_eq!(descriptors, ["()Ljava/lang/String;", "()Ljava/lang/Object;"]);
    let sites = class.lambda.as_ref().unwrap().sites.iter().map(|site| (site.method.name.as_str(), site.line));
    assert_eq!(sites.collect::<Vec<_>>(), [("first", Some(2)), ("second", Some(3))]);
}

#[test]
fn pattern_switches_test_their_labels_in_order() {
    // On JDK 17 they are a preview, without labels that are qualified enum constants.
    let java = ClassPath::open(&common::jdk_home(), &[], &[], &[]).unwrap().jdk_version();
    let (enum_case, enum_step) = if java >= 21 { ("case E.A -> 0;", "get static T$E.A:LT$E;, ") } else { ("", "") };
    let source = format!(
        r#"class T {{ enum E {{ A, B }}
        int types(Object o) {{ return switch (o) {{ {enum_case} case int[] a -> 1; default -> 2; }}; }}
        int texts(String s) {{ return switch (s) {{ case "a" -> 1; case String other -> 2; }}; }}
        int enums(E e) {{ return switch (e) {{ case B -> 1; case E other -> 2; }}; }}
        int numbers(Integer i) {{ return switch (i) {{ case 7 -> 1; case Integer other -> 2; }}; }} }}"#
    );
    let folder = common::javac("T.java", &source, &["--enable-preview", "--release", &java.to_string()]);
    let path = common::open(folder.path());
    let expected = [
        ("types", &*format!("{enum_step}instance_of [I")),
        ("texts", "'a', String.equals(LObject;)Z, instance_of String"),
        ("enums", "get static T$E.B:LT$E;, instance_of T$E"),
        ("numbers", ".intValue()I"),
    ];
    for (method, tests) in expected {
        let steps = steps_of(&path, "T", method);
        assert!(steps.contains(tests) && !steps.contains("Unsupported"), "{method}: {steps}");
    }
}

#[test]
fn an_unknown_bootstrap_spoils_only_its_own_site() {
    let (folder, _) = compile(r#"String m(int x) { return x > 0 ? "a" + x : null; }"#);
    let file = folder.path().join("T.class");
    let mut bytes = std::fs::read(&file).unwrap();
    let name = bytes.windows(10).position(|window| window == b"makeConcat").unwrap();
    bytes[name] = b'f';
    std::fs::write(file, bytes).unwrap();
    assert_eq!(
        steps_of(&common::open(folder.path()), "T", "m"),
        "invoke/Unsupported.a call linked by java.lang.invoke.StringConcatFactory.fakeConcatWithConstants(I)LString;"
    );
}

#[test]
fn annotations_and_nesting_are_in_the_model() {
    let (_folder, path) = compile(
        "@interface A { boolean flag(); Class<?>[] types(); }
        sealed interface S { record Only() implements S {} }
        @A(flag = true, types = int[].class) void m() { class Local {} }",
    );
    let class = |name| path.class(TypeName::new(name)).unwrap().unwrap();
    let types = AnnotationValue::Array(vec![AnnotationValue::Class("[I".into())]);
    let elements = [("flag".into(), AnnotationValue::Integer(1)), ("types".into(), types)];
    assert_eq!(class("T").methods[1].annotations[0].elements, elements);
    assert_eq!(class("T$S").permitted_subclasses, [TypeName::new("T$S$Only")]);
    let enclosing = ["T", "T$1Local", "T$S$Only"].map(|name| class(name).enclosing_class.map(TypeName::as_str));
    assert_eq!(enclosing, [None, Some("T"), Some("T$S")]);
}
