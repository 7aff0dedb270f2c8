//! The classes of a jar, as a class loader sees them.

use super::{class_name, map, read_at_most};
use crate::{Error, ErrorKind};
use std::cmp::Reverse;
use std::io::{self, Cursor};
use std::path::Path;
use std::sync::Arc;
use zip::ZipArchive;

const MANIFEST: &str = "META-INF/MANIFEST.MF";
const VERSIONS: &str = "META-INF/versions/";
const BOOT_LIBRARIES: &str = "BOOT-INF/lib/";
const MAX_MANIFEST_BYTES: usize = 64 << 20;
const MAX_NESTED_JAR_BYTES: usize = 2 << 30;

/// Cheap to clone, so that each reader has a cursor of its own.
#[derive(Clone)]
struct SharedBytes(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

pub(super) struct Jar {
    file: String,
    archive: ZipArchive<Cursor<SharedBytes>>,
    /// By index. Java reads them as UTF-8, whatever an entry's flags say.
    names: Vec<String>,
}

impl Jar {
    pub fn open(path: &Path) -> Result<Jar, Error> {
        Jar::new(path.display().to_string(), SharedBytes(Arc::new(map(path)?)))
    }

    fn new(file: String, bytes: SharedBytes) -> Result<Jar, Error> {
        let archive = ZipArchive::new(Cursor::new(bytes))
            .map_err(|cause| Error::new(ErrorKind::Invalid, &file, format!("not a valid jar: {cause}")))?;
        let names = archive.file_names_raw().map(|name| String::from_utf8_lossy(name).into_owned()).collect();
        Ok(Jar { file, archive, names })
    }

    pub fn entry_path(&self, index: usize) -> String {
        format!("{}!/{}", self.file, self.names[index])
    }

    pub fn read(&self, index: usize, limit: usize) -> io::Result<Vec<u8>> {
        read_at_most(self.archive.clone().by_index(index)?, limit)
    }

    fn read_entry(&self, index: usize, limit: usize) -> Result<Vec<u8>, Error> {
        self.read(index, limit).map_err(|cause| Error::reading(self.entry_path(index), cause))
    }

    /// Each class's name and entry. Of several with one name, the one that the given release of Java loads is first.
    pub fn classes(&self, java: u32) -> Result<Vec<(&str, usize)>, Error> {
        let multi_release = self.is_multi_release()?;
        let classes = self.names.iter().enumerate().filter_map(|(index, path)| {
            let (release, path) = match path.strip_prefix(VERSIONS).and_then(|rest| rest.split_once('/')) {
                Some((release, path)) if multi_release => {
                    (release.parse().ok().filter(|n| (8..=java).contains(n))?, path)
                }
                _ => (0, path.as_str()),
            };
            Some((release, class_name(path)?, index))
        });
        let mut classes: Vec<_> = classes.collect();
        classes.sort_by_key(|&(release, ..)| Reverse(release));
        Ok(classes.into_iter().map(|(_, name, index)| (name, index)).collect())
    }

    fn is_multi_release(&self) -> Result<bool, Error> {
        let Some(index) = self.names.iter().position(|name| name.eq_ignore_ascii_case(MANIFEST)) else {
            return Ok(false);
        };
        let manifest = self.read_entry(index, MAX_MANIFEST_BYTES)?;
        let manifest = String::from_utf8_lossy(&manifest).replace("\r\n", "\n");
        let mut main_section = manifest.split(['\n', '\r']).take_while(|line| !line.is_empty());
        Ok(main_section.any(|line| line.eq_ignore_ascii_case("Multi-Release: true")))
    }

    /// The jars inside a Spring Boot archive, in the order of its class path.
    pub fn boot_libraries(&self) -> impl Iterator<Item = Result<Jar, Error>> {
        let is_library = |name: &str| name.starts_with(BOOT_LIBRARIES) && name.ends_with(".jar");
        (0..self.names.len()).filter(move |&index| is_library(&self.names[index])).map(|index| {
            Jar::new(self.entry_path(index), SharedBytes(Arc::new(self.read_entry(index, MAX_NESTED_JAR_BYTES)?)))
        })
    }
}
