//! The command as a user runs it: its files, its output and its exit codes.

use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const APP: &str = "package app;
public class App {
    static int twice(int x) { return 2 * x; }
    static void first(dev.sassafras.Device device, int[] a) { device.forEach(a.length, i -> a[i] = twice(i)); }
    static void second(dev.sassafras.Device device, long[] a) { device.forEach(a.length, i -> a[i]++); }
}";
const IMAGE: &str = "META-INF/sassafras/app.App.kernels";
const OLD_IMAGE: &str = "META-INF/sassafras/app.Gone.kernels";

/// A working folder, with one compiled source file in `classes`.
struct Project(TempDir);

impl Project {
    fn new(source: &str) -> Project {
        let project = Project(TempDir::with_prefix("my project ").unwrap());
        for (name, bytes) in device_runtime::CLASSES {
            project.write(&format!("api/{name}.class"), bytes);
        }
        project.write("App.java", source.as_bytes());
        let javac = std::env::var_os("JAVA_HOME").map_or("javac".into(), |home| PathBuf::from(home).join("bin/javac"));
        let args = ["-cp", "api", "-d", "classes", "App.java"];
        assert!(Command::new(javac).current_dir(&project.0).args(args).status().unwrap().success());
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn files(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(&self.0).sort_by_file_name().into_iter();
        entries.map(|entry| entry.unwrap().into_path()).collect()
    }

    /// Each entry's name, method and packed bytes.
    fn entries(&self, jar: &str) -> Vec<(String, CompressionMethod, Vec<u8>)> {
        let mut archive = ZipArchive::new(File::open(self.path(jar)).unwrap()).unwrap();
        let indices = 0..archive.len();
        let entry = |index| {
            let (mut entry, mut bytes) = (archive.by_index_raw(index).unwrap(), Vec::new());
            entry.read_to_end(&mut bytes).unwrap();
            (entry.name().unwrap().into_owned(), entry.compression(), bytes)
        };
        indices.map(entry).collect()
    }

    /// What it printed: to standard output if it is to succeed, and else to standard error.
    #[track_caller]
    fn run(&self, line: &str, exit_code: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sassafras"));
        let output = command.current_dir(&self.0).args(line.split(' ')).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(exit_code), "sassafras {line}\n{stderr}");
        if exit_code == 0 { stdout } else { stderr }
    }
}

#[test]
fn a_folder_becomes_the_same_jar_every_time() {
    let project = Project::new(APP);
    project.write("classes/A.txt", b"first by name");
    project.write("classes/META-INF/MANIFEST.MF", b"Manifest-Version: 1.0\n");
    project.run("compile classes -o é.jar", 0);
    let names: Vec<_> = project.entries("é.jar").into_iter().map(|(name, ..)| name).collect();
    assert_eq!(names, ["META-INF/", "META-INF/MANIFEST.MF", "A.txt", "app/", "app/App.class", IMAGE]);

    project.write("classes/inside.jar", b"an earlier output");
    project.run("compile classes -o classes/inside.jar", 0);
    assert!(project.read("classes/inside.jar") == project.read("é.jar"));
}

#[test]
fn a_jar_keeps_its_script_and_its_entries_and_loses_its_old_images() {
    const SCRIPT: &[u8] = b"#!/bin/sh\nexec java -jar \"$0\"\n";
    let project = Project::new(APP);
    let mut writer = ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let entries = [
        ("données.txt", stored.large_file(true), b"kept".to_vec()),
        ("BOOT-INF/classes/app/App.class", SimpleFileOptions::default(), project.read("classes/app/App.class")),
        (OLD_IMAGE, stored, b"old".to_vec()),
    ];
    for (name, options, bytes) in entries {
        writer.start_file(name, options).unwrap();
        writer.write_all(&bytes).unwrap();
    }
    project.write("app.jar", &[SCRIPT, &writer.finish().unwrap().into_inner()].concat());
    fs::set_permissions(project.path("app.jar"), Permissions::from_mode(0o755)).unwrap();
    let before = project.entries("app.jar");

    project.run("compile app.jar -o app.jar", 0);
    let after = project.entries("app.jar");
    assert_eq!((&after[..2], after[2].0.as_str(), after.len()), (&before[..2], IMAGE, 3));
    assert!(project.read("app.jar").starts_with(SCRIPT));
    assert_ne!(fs::metadata(project.path("app.jar")).unwrap().permissions().mode() & 0o100, 0);

    project.run("compile app.jar -o again.jar", 0);
    assert!(project.read("again.jar") == project.read("app.jar"));
}

#[test]
fn inspect_shows_the_kernels_of_a_folder_that_was_compiled_in_place() {
    let project = Project::new(APP);
    project.write(&format!("classes/{OLD_IMAGE}"), b"old");
    assert!(project.run("inspect classes", 1).contains("app.Gone.kernels: not a kernel image"));
    project.run("compile classes -o classes", 0);

    let list = project.run("inspect classes", 0);
    let names: Vec<_> = list.lines().filter(|line| !line.starts_with(' ')).collect();
    assert_eq!(names, ["app.App.lambda$first$0 (App.java:4)", "app.App.lambda$second$1 (App.java:5)"]);
    for (view, mark) in [("--ptx", ".entry "), ("--llvm", "define "), ("--ssa", "function ")] {
        let code = project.run(&format!("inspect classes {view} --kernel second"), 0);
        assert!(code.contains(mark) && code.contains("second") && !code.contains("$first"), "{code}");
    }
    let why = project.run("inspect classes --why twice", 0);
    assert!(why.starts_with(names[0]) && why.contains("    at app.App.lambda$first$0(App.java:4)\n"), "{why}");
    assert!(project.run("inspect classes --kernel third", 1).contains("no kernel's name contains \"third\""));
}

#[test]
fn every_problem_is_reported_once_and_nothing_is_written() {
    let project = Project::new(
        "package app;
        public class App {
            static native void left();
            static native void right();
            static void shared() { left(); }
            static void run(dev.sassafras.Device device) {
                device.forEach(1, i -> shared());
                device.forEach(2, i -> shared());
                device.forEach(3, i -> right());
            }
        }",
    );
    let before = project.files();
    let errors = project.run("compile classes -o app.jar", 1);
    assert_eq!(errors.matches("error: ").count(), 2, "{errors}");
    assert!(errors.contains("    at app.App.shared(App.java:5)\n") && errors.contains("(App.java:9)\n"), "{errors}");
    assert_eq!(project.files(), before);
}

#[test]
fn json_diagnostics_point_at_the_users_own_line() {
    let project = Project::new(&APP.replace("return 2 * x;", "return new java.io.File(\"x\").exists() ? 1 : 0;"));
    let lines = project.run("compile classes -o app.jar --class-path absent --diagnostics json", 1);
    let mut objects: Vec<serde_json::Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    objects.retain(|object| object["severity"] != "note");
    let [warning, error] = &objects[..] else { panic!("{lines}") };
    assert!(warning["severity"] == "warning" && warning["file"].is_null(), "{warning}");
    assert!(error["severity"] == "error" && error["file"] == "app/App.java" && error["line"] == 3, "{error}");
    let call = serde_json::json!({"class": "app.App", "method": "lambda$first$0", "file": "app/App.java", "line": 4});
    assert!(error["path"].as_array().unwrap().contains(&call), "{error}");
    assert!(project.run("compile classes -o app.jar", 1).ends_with(error["rendered"].as_str().unwrap()));
}

#[test]
fn errors_are_coloured_on_a_terminal_only() {
    let project = Project::new("class App {}");
    let line = "compile absent.jar -o app.jar";
    // `script` gives the command a terminal.
    let mut script = Command::new("script");
    script.args(["--quiet", "--command", &format!("\"$COMPILER\" {line}"), "/dev/null"]).current_dir(&project.0);
    script.env_clear().env("TERM", "xterm").env("COMPILER", env!("CARGO_BIN_EXE_sassafras"));
    let on_terminal = String::from_utf8(script.output().unwrap().stdout).unwrap();
    assert!(on_terminal.contains("\x1b[31merror:"), "{on_terminal:?}");
    assert!(project.run(line, 1).starts_with("error:"));
}

#[test]
fn libraries_come_from_the_class_path() {
    let project =
        Project::new(&(APP.replace("twice(i)", "Library.one()") + "class Library { static int one() { return 1; } }"));
    project.write("library/app/Library.class", &project.read("classes/app/Library.class"));
    fs::remove_file(project.path("classes/app/Library.class")).unwrap();
    fs::create_dir(project.path("lib")).unwrap();
    project.run("compile library -o lib/library.jar", 0);
    assert!(project.run("compile classes -o app.jar", 1).contains("app.Library"));
    project.run("compile classes -o app.jar --class-path absent:lib/*", 0);
}

#[test]
fn a_bad_file_is_named_and_a_wrong_call_is_told_apart() {
    let project = Project::new("class App {}");
    project.write("cut/App.class", &project.read("classes/App.class")[..50]);
    project.write("junk.jar", b"junk");
    project.write("app.jar", b"an earlier output");
    let before = project.files();
    let cases = [
        ("compile cut -o app.jar", "cut/App.class: not a valid class file: it is truncated"),
        ("compile junk.jar -o app.jar", "junk.jar: not a valid jar"),
        ("inspect junk.jar", "junk.jar: not a valid jar"),
        ("compile absent.jar -o app.jar", "absent.jar: No such file"),
        ("compile classes -o absent/app.jar", "absent/app.jar: its folder does not exist"),
        ("compile classes -o app.jar --jdk cut", "cut: not the home of a current JDK"),
    ];
    for (line, message) in cases {
        let error = project.run(line, 1);
        assert!(error.contains(&format!("error: {message}")), "{error}");
    }
    assert_eq!((project.files(), project.read("app.jar")), (before, b"an earlier output".to_vec()));

    for line in ["compile classes", "inspect classes --ptx --ssa", "launch"] {
        assert!(project.run(line, 2).contains("Usage: sassafras"));
    }
    assert_eq!(project.run("--version", 0), format!("sassafras {}\n", env!("CARGO_PKG_VERSION")));
}
