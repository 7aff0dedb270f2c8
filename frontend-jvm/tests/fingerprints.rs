//! A fingerprint changes with all that compiled code relies on, and with nothing else.

mod common;

use class_file::{ClassFile, Fingerprints};
use std::fs;

const CLASS: &str = r#"class T {
    /* first */
    int field;
    static int used;
    String m(int x) { try { return x > 0 ? "a" + x : "b"; } catch (Error e) { return null; } }
}"#;

fn fingerprint(source: &str, options: &[&str]) -> Fingerprints {
    fingerprint_of(&fs::read(common::javac("T.java", source, options).path().join("T.class")).unwrap())
}

fn fingerprint_of(class: &[u8]) -> Fingerprints {
    let members = ["m(I)Ljava/lang/String;", "absent()V", "used:I"].map(str::to_owned);
    ClassFile::parse(class).unwrap().fingerprints(&members, &members[..1]).unwrap()
}

#[test]
fn other_members_the_pool_and_debug_information_do_not_count() {
    // So many constants turn `ldc` into `ldc_w`, which moves every branch and handler.
    let constants: String = (0..300).map(|number| format!("\"{number}\",\n")).collect();
    let crowded = CLASS.replace(
        "/* first */",
        &format!("static int s; @Deprecated Object n() {{ return new Object[] {{{constants}}}; }}"),
    );
    assert_eq!(fingerprint(&crowded, &["-g"]), fingerprint(CLASS, &["-g:none"]));
}

#[test]
fn supertypes_fields_flags_and_code_count() {
    let edits = [
        ("", ""),
        ("class T", "final class T"),
        ("class T", "class T extends Thread"),
        ("class T", "class T implements Cloneable"),
        ("int field", "long field"),
        ("int field", "volatile int field"),
        ("static int used", "static volatile int used"),
        ("static int used", "static final int used = 1"),
        ("class T", "@dev.sassafras.GpuKernel(fastMath = true) class T"),
        ("/* first */", "@dev.sassafras.GpuKernel(fastMath = true) void holdsALambda() {}"),
        ("/* first */", "void absent() {}"),
        ("String m", "synchronized String m"),
        ("x > 0", "x >= 0"),
        ("\"a\"", "\"c\""),
        ("\"b\"", "\"c\""),
        ("Error", "RuntimeException"),
    ];
    // One run of the compiler serves all the edits, and a package's name appears in none of what is hashed.
    let packaged = |(number, (from, to))| {
        (format!("p{number}/T.java"), format!("package p{number}; {}", CLASS.replace::<&str>(from, to)))
    };
    let mut sources: Vec<_> = edits.into_iter().enumerate().map(packaged).collect();
    let annotation = "package dev.sassafras; public @interface GpuKernel { boolean fastMath(); }";
    sources.push(("GpuKernel.java".to_owned(), annotation.to_owned()));
    let folder =
        common::folder_of(&sources.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect::<Vec<_>>());
    common::jdk_tool("javac", |javac| javac.current_dir(folder.path()).args(sources.iter().map(|(name, _)| name)));

    let original = fingerprint(CLASS, &[]);
    for (number, edit) in edits.iter().enumerate() {
        let bytes = fs::read(folder.path().join(format!("p{number}/T.class"))).unwrap();
        assert_eq!(fingerprint_of(&bytes) == original, number == 0, "{edit:?}");
    }
}

/// Stored kernel images hold fingerprints, so only a new format may compute others.
#[test]
fn the_encoding_is_fixed() {
    let class = common::assemble(2, &[0x1a, 0x99, 0, 6, 0x11, 1, 0, 0xac, 0x84, 0, 0xff, 0x1a, 0xac], &[[0, 4, 8]]);
    let members = ["m(I)I".to_owned(), "n()V".to_owned()];
    let found = ClassFile::parse(&class).unwrap().fingerprints(&members, &members[..1]).unwrap();
    assert_eq!(
        [found.declarations, found.options, found.methods[0].instructions, found.methods[0].whole],
        [14183342336648704177, 3244421341483603138, 530363758105365415, 15320639578740199518]
    );
}
