//! Where each class's bytes lie: in the JDK's image, in the compiler itself, in a folder or in a jar.

mod jar;
mod jimage;

use crate::{Error, ErrorKind, Source};
use class_file::{ClassFile, MAX_CLASS_BYTES, NEWEST_JAVA};
use jar::Jar;
use jimage::{Jimage, Resource};
use memmap2::Mmap;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

const OLDEST_JDK: u32 = 17;
/// Where a Spring Boot archive keeps the application's own classes.
const BOOT_CLASSES: &str = "BOOT-INF/classes/";

pub(crate) struct Storage {
    jdk: Jimage,
    pub jdk_version: u32,
    classes: FxHashMap<String, (Source, Location)>,
}

enum Location {
    Jdk(Resource),
    Embedded(&'static [u8]),
    File(PathBuf),
    Entry(Arc<Jar>, usize),
}

/// A parsed class, and where it came from.
pub(crate) struct Found {
    pub source: Source,
    pub file: String,
    pub class: ClassFile,
}

impl Found {
    pub fn error(&self, error: class_file::Error) -> Error {
        Error::in_class(&self.file, error)
    }
}

impl Storage {
    pub fn with_jdk(home: &Path) -> Result<Storage, Error> {
        let jdk = Jimage::open(home)?;
        let classes = jdk.classes()?.into_iter().map(|(name, place)| (name, (Source::Jdk, Location::Jdk(place))));
        let mut storage = Storage { classes: classes.collect(), jdk, jdk_version: 0 };
        let unsupported = || {
            let cause = format!("only JDK {OLDEST_JDK} to {NEWEST_JAVA} can be compiled against");
            Error::new(ErrorKind::Unsupported, home.display(), cause)
        };
        storage.jdk_version = match storage.find("java/lang/Object") {
            Ok(Some(object)) if object.class.java >= OLDEST_JDK => object.class.java,
            Err(error) if error.kind != ErrorKind::Unsupported => return Err(error),
            _ => return Err(unsupported()),
        };
        Ok(storage)
    }

    /// As on the JVM's class path, the first class of a name hides the later ones.
    fn add(&mut self, name: &str, source: Source, location: Location) {
        self.classes.entry(name.to_owned()).or_insert((source, location));
    }

    pub fn add_runtime(&mut self, classes: &'static [(&'static str, &'static [u8])]) {
        for &(name, bytes) in classes {
            self.add(name, Source::Runtime, Location::Embedded(bytes));
        }
    }

    pub fn add_path(&mut self, path: &Path, source: Source) -> Result<(), Error> {
        if path.is_dir() {
            return self.add_folder(path, source);
        }
        let jar = self.add_jar(Jar::open(path)?, source)?;
        for nested in jar.boot_libraries() {
            self.add_jar(nested?, Source::Library)?;
        }
        Ok(())
    }

    fn add_jar(&mut self, jar: Jar, source: Source) -> Result<Arc<Jar>, Error> {
        let jar = Arc::new(jar);
        for (name, index) in jar.classes(self.jdk_version)? {
            self.add(name, source, Location::Entry(jar.clone(), index));
        }
        Ok(jar)
    }

    fn add_folder(&mut self, folder: &Path, source: Source) -> Result<(), Error> {
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|cause| Error::new(ErrorKind::Unreadable, folder.display(), cause))?;
            let relative = entry.path().strip_prefix(folder).ok().and_then(Path::to_str);
            if let Some(name) = relative.and_then(class_name).filter(|_| entry.file_type().is_file()) {
                self.add(name, source, Location::File(entry.path().to_owned()));
            }
        }
        Ok(())
    }

    /// In order.
    pub fn names(&self, wanted: impl Fn(&str, Source) -> bool) -> Vec<&str> {
        let found = self.classes.iter().filter(|(name, (source, _))| wanted(name, *source));
        let mut names: Vec<_> = found.map(|(name, _)| name.as_str()).collect();
        names.sort_unstable();
        names
    }

    pub fn source(&self, name: &str) -> Option<Source> {
        self.classes.get(name).map(|&(source, _)| source)
    }

    /// The class file that is stored under a name, whatever class it holds.
    pub fn find(&self, name: &str) -> Result<Option<Found>, Error> {
        let Some((source, location)) = self.classes.get(name) else { return Ok(None) };
        let (file, bytes) = match location {
            Location::Jdk(resource) => (format!("{}!/{name}.class", self.jdk.file), self.jdk.read(resource)),
            Location::Embedded(bytes) => (format!("{name}.class"), Ok(Cow::Borrowed(*bytes))),
            Location::File(path) => {
                let bytes = File::open(path).and_then(|file| read_at_most(file, MAX_CLASS_BYTES));
                (path.display().to_string(), bytes.map(Cow::Owned))
            }
            Location::Entry(jar, index) => (jar.entry_path(*index), jar.read(*index, MAX_CLASS_BYTES).map(Cow::Owned)),
        };
        let bytes = bytes.map_err(|cause| Error::reading(&file, cause))?;
        let class = ClassFile::parse(&bytes).map_err(|error| Error::in_class(&file, error))?;
        Ok(Some(Found { source: *source, file, class }))
    }
}

/// The class that a class loader would look for at a path.
fn class_name(path: &str) -> Option<&str> {
    let name = path.strip_prefix(BOOT_CLASSES).unwrap_or(path).strip_suffix(".class")?;
    // No class has a dot in its name, which rules out hidden folders and the `._` files of macOS too.
    (name != "module-info" && !name.starts_with("META-INF/") && !name.contains('.')).then_some(name)
}

/// Trusts no size that an archive states.
fn read_at_most(reader: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    const TYPICAL_CLASS_BYTES: usize = 8 << 10;
    let mut bytes = Vec::with_capacity(TYPICAL_CLASS_BYTES);
    if reader.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        let cause = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}

fn map(path: &Path) -> Result<Mmap, Error> {
    // SAFETY: the mapping is only read, and holds as long as nobody rewrites a class path's files in place while they
    // are in use, which the JVM demands of them too. Our own output replaces a file by renaming.
    let mapping = File::open(path).and_then(|file| unsafe { Mmap::map(&file) });
    mapping.map_err(|cause| Error::reading(path.display(), cause))
}
