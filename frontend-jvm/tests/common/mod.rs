//! What the tests share: the JDK at hand, its compiler, and translating whole classes.
#![allow(dead_code, reason = "each test binary uses a part")]

use frontend_jvm::{ClassPath, Error};
use ssa::{Function, Level, TypeName};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// `JAVA_HOME`, or else the home of the `java` on the path.
pub fn jdk_home() -> PathBuf {
    env::var_os("JAVA_HOME").map(PathBuf::from).unwrap_or_else(|| {
        let path = env::var_os("PATH").expect("PATH is set");
        let java = env::split_paths(&path).find_map(|folder| folder.join("java").canonicalize().ok());
        java.expect("java is on the path").ancestors().nth(2).expect("java is in a bin folder").to_owned()
    })
}

/// Runs one of the JDK's commands, and returns what it printed.
pub fn jdk_tool(name: &str, configure: impl FnOnce(&mut Command) -> &mut Command) -> String {
    let output = configure(&mut Command::new(jdk_home().join("bin").join(name))).output().expect("the tool starts");
    assert!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("it prints UTF-8")
}

/// A folder with the classes of one source file.
pub fn javac(file_name: &str, source: &str, options: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join(file_name);
    fs::write(&file, source).unwrap();
    jdk_tool("javac", |javac| javac.args(["-encoding", "UTF-8"]).args(options).arg("-d").arg(folder.path()).arg(&file));
    folder
}

pub fn open(input: &Path) -> ClassPath {
    try_open(input).unwrap()
}

pub fn try_open(input: &Path) -> Result<ClassPath, Error> {
    ClassPath::open(&jdk_home(), &[], &[input.to_owned()], &[])
}

/// Every method of a class and of its lambdas. Panics on one that the verifier refuses.
pub fn verified_bodies(class_path: &ClassPath, holder: TypeName) -> Result<Vec<Function>, Error> {
    let mut bodies = Vec::new();
    for name in std::iter::once(holder).chain(class_path.lambdas(holder)?) {
        let class = class_path.class(name)?.expect("the class exists");
        for method in class.methods.iter().filter(|method| !method.flags.is_abstract() && !method.flags.is_native()) {
            let body = class_path.body(method.reference)?;
            if let Err(error) = ssa::verify(&body, Level::Bytecode) {
                panic!("{error}\n{body}");
            }
            bodies.push(body);
        }
    }
    Ok(bodies)
}
