//! Classes are found in folders, jars and JDKs as users have them, and bad files are named.

mod common;

use frontend_jvm::{ClassPath, ErrorKind, Source};
use ssa::TypeName;
use std::fs;
use std::io::{Cursor, Write};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// The class `T`, told from others by the number that its method returns.
fn class(number: u8) -> Vec<u8> {
    common::assemble(1, &[0x10, number, 0xac], &[])
}

fn jar_with(options: SimpleFileOptions, entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn jar(entries: &[(&str, &[u8])]) -> Vec<u8> {
    jar_with(SimpleFileOptions::default(), entries)
}

fn open_jar(bytes: &[u8]) -> ClassPath {
    common::open(&common::folder_of(&[("my appé.jar", bytes)]).path().join("my appé.jar"))
}

#[track_caller]
fn assert_finds(class_path: &ClassPath, number: u8, source: Source) {
    let (name, methods) = (TypeName::new("T"), ["m(I)I".to_owned()]);
    let expected = class_file::ClassFile::parse(&class(number)).unwrap().fingerprints(&[], &methods).unwrap();
    assert_eq!(class_path.fingerprints(name, &[], &methods), Ok(expected));
    assert_eq!(class_path.class(name).unwrap().unwrap().source, source);
}

#[test]
fn jars_may_be_stored_or_zip64_or_start_with_a_script() {
    let entries = [("T.class", &class(1)[..])];
    let stored = jar_with(SimpleFileOptions::default().compression_method(CompressionMethod::Stored), &entries);
    let zip64 = jar_with(SimpleFileOptions::default().large_file(true), &entries);
    let with_script = [b"#!/bin/sh\nexec java -jar \"$0\"\n", &jar(&entries)[..]].concat();
    for bytes in [stored, zip64, with_script] {
        assert_finds(&open_jar(&bytes), 1, Source::Input);
    }
}

#[test]
fn a_multi_release_jar_gives_the_newest_class_that_the_jdk_can_load() {
    let with_manifest = |manifest: &str| {
        open_jar(&jar(&[
            ("META-INF/MANIFEST.MF", manifest.as_bytes()),
            ("T.class", &class(1)),
            ("META-INF/versions/9/T.class", &class(9)),
            ("META-INF/versions/99/T.class", &class(99)),
            ("META-INF/versions/11/T.class", &class(11)),
        ]))
    };
    assert_finds(&with_manifest("Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n"), 11, Source::Input);
    assert_finds(&with_manifest("Manifest-Version: 1.0\r\n\r\nName: a\r\nMulti-Release: true\r\n"), 1, Source::Input);
}

#[test]
fn a_spring_boot_jar_holds_its_classes_and_its_libraries() {
    let library = ("BOOT-INF/lib/library.jar", &jar(&[("T.class", &class(2))])[..]);
    assert_finds(&open_jar(&jar(&[library])), 2, Source::Library);
    assert_finds(&open_jar(&jar(&[library, ("BOOT-INF/classes/T.class", &class(1))])), 1, Source::Input);
}

#[test]
fn the_runtime_hides_the_input_which_hides_the_libraries() {
    let [input, library] = [1, 2].map(|number| common::folder_of(&[("T.class", &class(number))]));
    let open =
        |runtime| ClassPath::open(&common::jdk_home(), runtime, &[input.path().into()], &[library.path().into()]);
    assert_finds(&open(&[]).unwrap(), 1, Source::Input);
    let with_runtime = open(vec![("T", &*class(3).leak())].leak()).unwrap();
    assert_finds(&with_runtime, 3, Source::Runtime);
    assert_eq!(with_runtime.runtime_classes(), [TypeName::new("T")]);
    assert!(with_runtime.summaries().unwrap().is_empty());
}

#[test]
fn summaries_name_what_a_class_mentions_and_pass_over_what_is_no_class() {
    let source =
        "class T extends Thread implements Cloneable { Byte[][] f; Object m(Short s) { return new Long[0][0]; } }";
    let folder = common::javac("T.java", source, &[]);
    fs::write(folder.path().join("Misplaced.class"), class(1)).unwrap();
    for junk in ["module-info.class", "._T.class"] {
        fs::write(folder.path().join(junk), "junk").unwrap();
    }
    let summaries = common::open(folder.path()).summaries().unwrap();
    let [summary] = &summaries[..] else { panic!("{summaries:?}") };
    let short =
        |names: &[TypeName]| names.iter().map(|name| name.as_str().replace("java/lang/", "")).collect::<Vec<_>>();
    assert_eq!(short(&summary.supertypes), ["Thread", "Cloneable"]);
    assert_eq!(short(&summary.mentions), ["T", "Byte", "Cloneable", "Long", "Object", "Short", "Thread"]);
}

#[test]
fn a_bad_class_is_named_with_its_cause() {
    let mut too_new = class(1);
    too_new[7] = 70;
    let cases = [
        (class(1)[..40].to_vec(), ErrorKind::Invalid, "truncated"),
        (b"junk".to_vec(), ErrorKind::Invalid, "0xCAFEBABE"),
        (too_new.clone(), ErrorKind::Unsupported, "compiled for Java 26"),
        (vec![0; class_file::MAX_CLASS_BYTES + 1], ErrorKind::OverLimit, "64 MiB"),
    ];
    for (bytes, kind, cause) in cases {
        let error = open_jar(&jar(&[("T.class", &bytes)])).summaries().unwrap_err();
        assert!(
            error.kind == kind && error.file.ends_with("my appé.jar!/T.class") && error.cause.contains(cause),
            "{error}"
        );
    }

    let library = common::folder_of(&[("T.class", &too_new)]);
    let class_path = ClassPath::open(&common::jdk_home(), &[], &[], &[library.path().into()]).unwrap();
    assert!(class_path.summaries().unwrap().is_empty());
    assert_eq!(class_path.class(TypeName::new("T")).unwrap_err().kind, ErrorKind::Unsupported);
}

#[test]
fn a_bad_jar_or_jdk_is_named_with_its_cause() {
    let folder = common::folder_of(&[("cut.jar", &jar(&[("T.class", &class(1))])[..100]), ("lib/modules", b"junk")]);
    let cases = [
        (common::try_open(&folder.path().join("cut.jar")), "cut.jar: not a valid jar"),
        (common::try_open(&folder.path().join("none.jar")), "none.jar: No such file"),
        (ClassPath::open(folder.path(), &[], &[], &[]), "modules: not a JDK's image"),
        (ClassPath::open(&folder.path().join("lib"), &[], &[], &[]), "it has no lib/modules"),
    ];
    for (result, message) in cases {
        let error = result.err().expect(message).to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_runtime_that_jlink_compressed_has_the_same_classes() {
    let folder = TempDir::new().unwrap();
    let home = folder.path().join("runtime");
    common::jdk_tool("jlink", |jlink| {
        jlink.args(["--add-modules", "java.base", "--compress=2", "--output"]).arg(&home)
    });
    let [compressed, full] = [home, common::jdk_home()].map(|home| {
        let class_path = ClassPath::open(&home, &[], &[], &[]).unwrap();
        class_path.fingerprints(TypeName::new("java/lang/String"), &[], &["hashCode()I".to_owned()]).unwrap()
    });
    assert_eq!(compressed, full);
}
