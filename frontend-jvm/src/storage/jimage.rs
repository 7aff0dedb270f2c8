//! The JDK's `lib/modules`, in version 1.0 of the jimage format.
//!
//! Seven 32-bit words of header come first. Then follow a hash table, the offset of each resource's attributes, those
//! attributes, a table of NUL-terminated strings, and the resources. Words have the byte order of the JDK's machine.

use super::{class_name, map, read_at_most};
use crate::{Error, ErrorKind};
use class_file::MAX_CLASS_BYTES;
use flate2::read::ZlibDecoder;
use memmap2::Mmap;
use std::borrow::Cow;
use std::ffi::CStr;
use std::io;
use std::ops::Range;
use std::path::Path;

const MAGIC: usize = 0xcafe_dada;
const VERSION: usize = 0x1_0000;
const HEADER_BYTES: usize = 28;

/// The kinds of a resource's attributes.
const PACKAGE: usize = 2;
const BASE_NAME: usize = 3;
const EXTENSION: usize = 4;
const OFFSET: usize = 5;
const COMPRESSED_SIZE: usize = 6;
const SIZE: usize = 7;

/// A compressed resource starts with a header, one of whose words is the string that names the method.
const COMPRESSION_HEADER_BYTES: usize = 29;
const COMPRESSION_METHOD_OFFSET: usize = 20;

pub(super) struct Jimage {
    pub file: String,
    bytes: Mmap,
    offsets: Range<usize>,
    attributes: Range<usize>,
    strings: Range<usize>,
}

pub(super) struct Resource {
    range: Range<usize>,
    compressed: bool,
}

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

impl Jimage {
    pub fn open(home: &Path) -> Result<Jimage, Error> {
        let path = home.join("lib").join("modules");
        if !path.is_file() {
            let cause = "not the home of a current JDK: it has no lib/modules";
            return Err(Error::new(ErrorKind::Unsupported, home.display(), cause));
        }
        let (file, bytes) = (path.display().to_string(), map(&path)?);
        let [magic, version, _flags, _count, table_length, attribute_bytes, string_bytes] =
            std::array::from_fn(|index| word(&bytes, 4 * index).unwrap_or_default());
        if magic != MAGIC {
            return Err(Error::new(ErrorKind::Invalid, file, "not a JDK's image"));
        }
        if version != VERSION {
            let cause = format!("its format, version {}.{}, is too new", version >> 16, version & 0xffff);
            return Err(Error::new(ErrorKind::Unsupported, file, cause));
        }
        let offsets = HEADER_BYTES + 4 * table_length..HEADER_BYTES + 8 * table_length;
        let attributes = offsets.end..offsets.end + attribute_bytes;
        let strings = attributes.end..attributes.end + string_bytes;
        if strings.end > bytes.len() {
            return Err(Error::new(ErrorKind::Invalid, file, "it is truncated"));
        }
        Ok(Jimage { file, bytes, offsets, attributes, strings })
    }

    /// The classes of all its modules.
    pub fn classes(&self) -> Result<Vec<(String, Resource)>, Error> {
        self.try_classes().ok_or_else(|| Error::new(ErrorKind::Invalid, &self.file, "its index is corrupt"))
    }

    fn try_classes(&self) -> Option<Vec<(String, Resource)>> {
        let mut classes = Vec::new();
        for slot in self.offsets.clone().step_by(4) {
            let attributes = self.attributes_at(word(&self.bytes, slot)?)?;
            if self.string(attributes[EXTENSION])? != "class" {
                continue;
            }
            let path = format!("{}/{}.class", self.string(attributes[PACKAGE])?, self.string(attributes[BASE_NAME])?);
            if let Some(name) = class_name(path.trim_start_matches('/')) {
                let compressed = attributes[COMPRESSED_SIZE] != 0;
                let start = self.strings.end.checked_add(attributes[OFFSET])?;
                let end = start.checked_add(attributes[if compressed { COMPRESSED_SIZE } else { SIZE }])?;
                classes.push((name.to_owned(), Resource { range: start..end, compressed }));
            }
        }
        Some(classes)
    }

    /// Each is a byte of kind and length, then a big-endian value. Kind 0 ends them.
    fn attributes_at(&self, offset: usize) -> Option<[usize; 8]> {
        let mut rest = self.bytes[self.attributes.clone()].get(offset..)?;
        let mut attributes = [0; 8];
        while let Some((&head @ 8.., tail)) = rest.split_first() {
            let (value, tail) = tail.split_at_checked(usize::from(head & 7) + 1)?;
            *attributes.get_mut(usize::from(head >> 3))? = value.iter().fold(0, |sum, &b| sum << 8 | usize::from(b));
            rest = tail;
        }
        Some(attributes)
    }

    fn string(&self, offset: usize) -> Option<Cow<'_, str>> {
        Some(CStr::from_bytes_until_nul(self.bytes[self.strings.clone()].get(offset..)?).ok()?.to_string_lossy())
    }

    pub fn read(&self, resource: &Resource) -> io::Result<Cow<'_, [u8]>> {
        let truncated = || io::Error::new(io::ErrorKind::InvalidData, "it is truncated");
        let bytes = self.bytes.get(resource.range.clone()).ok_or_else(truncated)?;
        if !resource.compressed {
            return Ok(Cow::Borrowed(bytes));
        }
        let (header, packed) = bytes.split_at_checked(COMPRESSION_HEADER_BYTES).ok_or_else(truncated)?;
        let method = word(header, COMPRESSION_METHOD_OFFSET).and_then(|name| self.string(name)).unwrap_or_default();
        if method != "zip" {
            let cause = format!("jlink compressed it with \"{method}\", and only \"zip\" is supported");
            return Err(io::Error::new(io::ErrorKind::Unsupported, cause));
        }
        read_at_most(ZlibDecoder::new(packed), MAX_CLASS_BYTES).map(Cow::Owned)
    }
}
