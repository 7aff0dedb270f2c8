//! `sassafras rootbeer`: compiles a Rootbeer program's jar, and packs the run time into it.

use crate::arguments::{Arguments, Jdk};
use crate::images::{self, jar};
use crate::report::{self, Failure};
use crate::{compiler, jdk};
use clap::CommandFactory;
use clap::error::ErrorKind;
use frontend_jvm::{ClassPath, Source};
use lowering::KernelSpec;
use ssa::TypeName;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub const JAR: &str = "sassafras-rootbeer.jar";

/// With the compiler in it, the output also runs on another JDK than the one that it was made with.
const FULL_JAR: &str = "sassafras.jar";

const ROOTBEER: &str = "org/trifort/rootbeer/";
const MANIFEST: &str = "META-INF/MANIFEST.MF";
/// The class `SharedMemory` of the Rootbeer jar reads it.
const SHARED_BYTES: &str = "org/trifort/rootbeer/runtime/shared-mem-size";
/// What fits in a block of the largest card, beside the run time's own words.
const MAX_SHARED_BYTES: u32 = 226 << 10;

#[derive(Default)]
struct Options {
    jars: Vec<PathBuf>,
    skips_array_checks: bool,
    shared_bytes: Option<u32>,
    prints_devices: bool,
}

pub fn run(jdk: &Jdk, words: &[OsString]) -> Result<(), Failure> {
    let options = parse(words).unwrap_or_else(|message| wrong_call(message));
    let home = jdk::home(jdk)?;
    if options.prints_devices {
        jdk::list_devices(&home)?;
    }
    match &options.jars[..] {
        [] if options.prints_devices => Ok(()),
        [input, output] => convert(&home, input, output, &options),
        _ => wrong_call("it takes two jars: the program, and the one to write".to_owned()),
    }
}

fn wrong_call(message: String) -> ! {
    let mut arguments = Arguments::command();
    let command = arguments.find_subcommand_mut("rootbeer").expect("it is being run");
    command.error(ErrorKind::InvalidValue, message).exit()
}

fn parse(words: &[OsString]) -> Result<Options, String> {
    let mut options = Options::default();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let flag = word.to_string_lossy();
        let mut value = || words.next().map(|value| value.to_string_lossy()).ok_or(format!("{flag} needs a value"));
        match &*flag {
            "-noarraychecks" => options.skips_array_checks = true,
            "-printdeviceinfo" => options.prints_devices = true,
            "-shared-mem-size" => {
                let bytes = value()?.parse().ok().filter(|&bytes| bytes <= MAX_SHARED_BYTES);
                options.shared_bytes = Some(bytes.ok_or(format!("{flag} takes 0 to {MAX_SHARED_BYTES} bytes"))?);
            }
            "-maxrregcount" => {
                value()?.parse::<u32>().map_err(|_| format!("{flag} takes a number"))?;
                report::warn(flag, "it is ignored: a kernel gets as many registers as its blocks leave room for");
            }
            // The driver compiles for the card that is there, and an exception costs nothing until it is thrown.
            "-computecapability" => _ = value()?,
            "-noexceptions" | "-32bit" | "-64bit" | "-nodoubles" | "-norecursion" | "-keepmains" => {}
            "-disable-class-remapping" | "-remap-sparse" => {}
            _ if flag.starts_with('-') => return Err(format!("Rootbeer has no flag {flag}")),
            _ => options.jars.push(word.into()),
        }
    }
    Ok(options)
}

fn convert(home: &Path, input: &Path, output: &Path, options: &Options) -> Result<(), Failure> {
    let (ours, runtime) = (jdk::library(JAR)?, jdk::library(FULL_JAR)?);
    let manifest = jar::read_entry(input, MANIFEST)?.unwrap_or_default();
    // Ours comes first, so that it hides a Rootbeer that is packed in the input.
    let paths = [(ours.as_path(), Source::Library), (input, Source::Input)];
    let class_path = ClassPath::open_in_order(home, device_runtime::CLASSES, paths).map_err(Failure::new)?;
    let has_rootbeer = jar::read_entry(input, &format!("{ROOTBEER}runtime/Rootbeer.class"))?.is_some();
    let main = main_class(&manifest).filter(|_| has_rootbeer);
    let used = main.map(|main| used_classes(&class_path, main)).transpose()?;
    let images = compiler::compile_chosen(&class_path, |program| {
        let mut specs = program.kernels_of(&|class| used.as_ref().is_none_or(|used| used.contains(&class)))?;
        specs.iter_mut().filter(|_| options.skips_array_checks).for_each(KernelSpec::drop_bounds_checks);
        Ok(specs)
    })?;
    if images.is_empty() {
        report::warn(input.display(), "it has no kernels");
    }
    let mut first = vec![(MANIFEST.to_owned(), with_native_access(&manifest))];
    first.extend(options.shared_bytes.map(|bytes| (SHARED_BYTES.to_owned(), bytes.to_string().into_bytes())));
    let jars: [jar::Selection; _] = [(&ours, is_code), (&runtime, is_code), (input, survives_merging)];
    jar::merge(&first, &jars, &images::resources(&images), output)
}

fn main_class(manifest: &[u8]) -> Option<TypeName> {
    let manifest = String::from_utf8_lossy(manifest).replace("\r\n", "\n").replace("\n ", "");
    let name = manifest.lines().find_map(|line| line.strip_prefix("Main-Class: "))?;
    Some(TypeName::new(&name.trim().replace('.', "/")))
}

/// Rootbeer's own jar has kernels too. Only those that the program leads to are its own.
fn used_classes(class_path: &ClassPath, main: TypeName) -> Result<HashSet<TypeName>, Failure> {
    let summaries = class_path.summaries().map_err(Failure::new)?;
    let mentions: HashMap<_, _> = summaries.iter().map(|summary| (summary.name, &summary.mentions)).collect();
    let mut pending: Vec<_> = mentions.keys().copied().filter(|name| !name.as_str().starts_with(ROOTBEER)).collect();
    pending.push(main);
    let mut used = HashSet::new();
    while let Some(class) = pending.pop() {
        if used.insert(class) {
            pending.extend(mentions.get(&class).copied().into_iter().flatten());
        }
    }
    Ok(used)
}

/// Java 24 and later would otherwise warn of the native library.
fn with_native_access(manifest: &[u8]) -> Vec<u8> {
    const KEY: &[u8] = b"Enable-Native-Access:";
    let mut lines = manifest.split_inclusive(|&byte| byte == b'\n').peekable();
    if lines.clone().any(|line| line.starts_with(KEY)) {
        return manifest.to_vec();
    }
    lines.next_if(|line| line.starts_with(b"Manifest-Version:"));
    [b"Manifest-Version: 1.0\r\n", KEY, b" ALL-UNNAMED\r\n"].into_iter().chain(lines).collect::<Vec<_>>().concat()
}

fn is_code(name: &str) -> bool {
    name.starts_with("dev/") || name.starts_with("org/")
}

/// A signature would no longer match.
fn survives_merging(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let file = name.strip_prefix("META-INF/").filter(|file| !file.contains('/')).unwrap_or_default();
    name != MANIFEST && ![".SF", ".RSA", ".DSA", ".EC"].iter().any(|suffix| file.ends_with(suffix))
}
