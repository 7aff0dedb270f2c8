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
            bodies.push(verified(class_path.body(method.reference)?));
        }
    }
    Ok(bodies)
}

/// The class `T`, of Java 5, whose one method is `static int m(int)`. A handler is its start, end and target.
pub fn assemble(max_locals: u16, code: &[u8], handlers: &[[u16; 3]]) -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let with_length = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let texts = ["T", "java/lang/Object", "m", "(I)I", "Code"];
    let texts = texts.map(|text| [&[1, 0, text.len() as u8], text.as_bytes()].concat()).concat();
    let table: Vec<u16> = handlers.iter().flat_map(|&[start, end, target]| [start, end, target, 0]).collect();
    let attribute =
        [words(&[16, max_locals]), with_length(code), words(&[handlers.len() as u16]), words(&table), words(&[0])];
    [
        words(&[0xcafe, 0xbabe, 0, 49, 8]),
        texts,
        vec![7, 0, 1, 7, 0, 2],
        words(&[0x21, 6, 7, 0, 0]),
        words(&[1, 0x8, 3, 4, 1, 5]),
        with_length(&attribute.concat()),
        words(&[0]),
    ]
    .concat()
}

/// A folder with the given files.
pub fn folder_of(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::with_prefix("my classes ").unwrap();
    for (name, bytes) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }
    folder
}

/// The verified body of the first method of a name.
pub fn body(class_path: &ClassPath, class: &str, name: &str) -> Function {
    let class = class_path.class(TypeName::new(class)).unwrap().expect("the class exists");
    let method = class.methods.iter().find(|method| method.reference.name == name).expect("the method exists");
    verified(class_path.body(method.reference).unwrap())
}

pub fn verified(body: Function) -> Function {
    if let Err(error) = ssa::verify(&body, Level::Bytecode) {
        panic!("{error}\n{body}");
    }
    body
}
