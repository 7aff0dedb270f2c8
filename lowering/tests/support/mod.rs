use frontend_jvm::ClassPath;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// Compiles the source of the input and that of a library. The folder must outlive the class path.
pub fn class_path(input: &str, library: &str) -> (TempDir, ClassPath) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in device_runtime::CLASSES {
        let file = folder.path().join(format!("api/{name}.class"));
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }
    let [library, input] = [("library", library), ("input", input)].map(|(name, source)| {
        let classes = folder.path().join(name);
        fs::create_dir(&classes).unwrap();
        fs::write(folder.path().join("T.java"), source).unwrap();
        let mut javac = Command::new(java_home().join("bin/javac"));
        let javac = javac.current_dir(&folder).args(["-cp", "api:library", "-d", name, "T.java"]);
        assert!(source.is_empty() || javac.status().unwrap().success());
        classes
    });
    let path = ClassPath::open(&java_home(), device_runtime::CLASSES, &[input], &[library]).unwrap();
    (folder, path)
}

fn java_home() -> PathBuf {
    env::var_os("JAVA_HOME").map(PathBuf::from).unwrap_or_else(|| {
        let folders = env::var_os("PATH").unwrap();
        let javac = env::split_paths(&folders).find_map(|folder| folder.join("javac").canonicalize().ok());
        javac.expect("there is a JDK").ancestors().nth(2).unwrap().into()
    })
}
