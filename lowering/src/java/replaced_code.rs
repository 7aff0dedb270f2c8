//! Refuses a substitute where the JDK's own method is not one that it was written to match.
//!
//! Each line of `replaced_code.txt` is a method, and the fingerprints that its code has in the JDKs that were checked.
//! Only kernels that reach a changed method are affected. docs/development.md says how to add a JDK.

use crate::Diagnostic;
use crate::diagnostic::method_name;
use frontend_jvm::ClassPath;
use ssa::MethodRef;

pub const KNOWN: &str = include_str!("replaced_code.txt");

/// The API's methods have no line in the table, since they come with the compiler, and nor have those that are replaced
/// `@BySpecification`. A test sees that all others have.
pub fn check(path: &ClassPath, target: MethodRef, known: &str) -> Result<(), Diagnostic> {
    let key = key(target);
    let Some(line) = known.lines().find(|line| line.split(' ').next() == Some(&key)) else { return Ok(()) };
    let found = fingerprint(path, target)?;
    if line.split(' ').any(|word| word == found) {
        return Ok(());
    }
    let (name, release) = (method_name(target), path.jdk_version());
    let message = format!("Sassafras replaces {name}, and this build of JDK {release} has changed that method");
    Err(Diagnostic::new(message).with_help("use JDK 17, 21 or 25, or a newer Sassafras"))
}

fn key(method: MethodRef) -> String {
    format!("{}.{}{}", method.owner.as_str(), method.name, method.descriptor)
}

fn fingerprint(path: &ClassPath, method: MethodRef) -> Result<String, Diagnostic> {
    let found = path.code_fingerprint(method).map_err(Diagnostic::new)?;
    Ok(found.map_or("native".to_owned(), |hash| format!("{hash:016x}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::java::hierarchy::Hierarchy;
    use crate::java::patches;
    use crate::java::runtime::annotation;
    use frontend_jvm::Source;
    use std::collections::{BTreeMap, BTreeSet};
    use std::path::PathBuf;
    use std::{env, fs};

    fn jdk() -> ClassPath {
        let on_path = || {
            let folders = env::var_os("PATH")?;
            let java = env::split_paths(&folders).find_map(|folder| folder.join("java").canonicalize().ok())?;
            java.ancestors().nth(2).map(PathBuf::from)
        };
        let home = env::var_os("JAVA_HOME").map(PathBuf::from).or_else(on_path).expect("there is a JDK");
        ClassPath::open(&home, device_runtime::CLASSES, &[], &[]).unwrap()
    }

    #[test]
    fn every_replaced_method_of_this_jdk_is_known() {
        let path = jdk();
        let hierarchy = Hierarchy::new(&path);
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/src/java/replaced_code.txt");
        let mut table = BTreeMap::<String, BTreeSet<String>>::new();
        for (key, fingerprints) in fs::read_to_string(file).unwrap().lines().filter_map(|line| line.split_once(' ')) {
            table.insert(key.to_owned(), fingerprints.split(' ').map(str::to_owned).collect());
        }
        let mut substitutes = patches::read_table(&hierarchy).unwrap();
        substitutes.retain(|_, substitute| {
            let class = hierarchy.class(substitute.owner).unwrap();
            let marks = [&class.annotations, &class.declared(*substitute).unwrap().annotations];
            marks.iter().all(|marks| annotation(marks, "BySpecification").is_none())
        });
        let mut targets: Vec<_> = substitutes.into_keys().collect();
        targets.retain(|target| hierarchy.source(target.owner) == Some(Source::Jdk));
        targets.retain(|&target| table.entry(key(target)).or_default().insert(fingerprint(&path, target).unwrap()));
        if *switches::UPDATE_EXPECTED {
            let lines = table.into_iter().map(|(key, all)| format!("{key} {}\n", Vec::from_iter(all).join(" ")));
            return fs::write(file, lines.collect::<String>()).unwrap();
        }
        let unknown: Vec<_> = targets.into_iter().map(key).collect();
        assert!(unknown.is_empty(), "see \"A substitution\" in docs/extending.md about {unknown:#?}");
    }

    #[test]
    fn a_method_with_other_code_is_refused_by_name() {
        let path = jdk();
        let cast = MethodRef::new("java/lang/Class", "cast", "(Ljava/lang/Object;)Ljava/lang/Object;");
        let other = MethodRef::new("java/lang/Class", "toString", "()Ljava/lang/String;");
        let table_with = |code| format!("{} native {}\n", key(cast), fingerprint(&path, code).unwrap());
        assert!(check(&path, cast, &table_with(cast)).is_ok());
        let refusal = check(&path, cast, &table_with(other)).unwrap_err();
        assert!(refusal.message.contains("Class.cast") && refusal.message.contains("changed"), "{}", refusal.message);
    }
}
