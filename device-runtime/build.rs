//! Compiles the device runtime's Java sources, and lists the class files for `lib.rs` to embed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use walkdir::WalkDir;

const SOURCES: &str = "src/main/java";
const API_SOURCES: &str = "../java-api/src/main/java";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (classes, generated) = (out.join("classes"), out.join("generated"));
    [&classes, &generated].into_iter().filter(|folder| folder.exists()).try_for_each(fs::remove_dir_all)?;
    java_mirror::write_java(&generated)?;
    let packages = ["dev/sassafras", "dev/sassafras/spi", "dev/sassafras/internal/fused"];
    let api = packages.map(|package| files(&Path::new(API_SOURCES).join(package), 1, "java")).concat();
    for watched in api.iter().map(PathBuf::as_path).chain([Path::new(SOURCES)]) {
        println!("cargo::rerun-if-changed={}", watched.display());
    }
    println!("cargo::rerun-if-changed={API_SOURCES}/dev/sassafras/internal/jni/CopyMessages.java");

    let status = Command::new("javac")
        .args(["--release", "17", "-encoding", "UTF-8", "-implicit:none", "-proc:none", "-sourcepath"])
        .arg(env::join_paths([Path::new(API_SOURCES), &generated])?)
        .arg("-d")
        .arg(&classes)
        .args(api)
        .args(files(Path::new(SOURCES), usize::MAX, "java"))
        .status()
        .map_err(|error| format!("cannot run javac: {error}"))?;
    if !status.success() {
        return Err("the device runtime does not compile".into());
    }

    let mut list = String::new();
    for file in files(&classes, usize::MAX, "class") {
        let name = file.strip_prefix(&classes)?.with_extension("");
        writeln!(list, "({name:?}, include_bytes!({file:?})),")?;
    }
    Ok(fs::write(out.join("classes.rs"), format!("&[{list}]"))?)
}

fn files(folder: &Path, depth: usize, extension: &str) -> Vec<PathBuf> {
    let paths = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter().flatten().map(|e| e.into_path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}
